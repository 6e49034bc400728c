package mantic.bridging;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Sends each call that may have oracles through a {@link Bridge}, which it adds to the class. */
final class Bridger extends ClassVisitor implements Opcodes {
  private final Set<String> members;
  private final String runtime;
  private final Map<Bridge, String> bridges = new LinkedHashMap<>();
  private String className;
  private int version;
  private boolean isInterface;

  Bridger(ClassVisitor next, Set<String> members, String runtime) {
    super(ASM9, next);
    this.members = members;
    this.runtime = runtime;
  }

  boolean hasBridges() {
    return !bridges.isEmpty();
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    this.className = name;
    this.version = version & 0xFFFF;
    this.isInterface = (access & ACC_INTERFACE) != 0;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    boolean takesNoMethods = isInterface && version < V1_8;
    return takesNoMethods || (access & ACC_BRIDGE) != 0 ? next : new Calls(next);
  }

  @Override
  public void visitEnd() {
    int access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
    bridges.forEach(
        (bridge, name) ->
            bridge.write(
                super.visitMethod(access, name, bridge.ownDescriptor(), null, null),
                runtime,
                version >= V1_6));
    super.visitEnd();
  }

  private final class Calls extends MethodVisitor {
    /** For each object that is yet to be initialised, whether it is on the stack twice. */
    private final Deque<Boolean> unfinished = new ArrayDeque<>();

    private boolean followsNew;

    Calls(MethodVisitor next) {
      super(ASM9, next);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      followsNew = opcode == NEW;
      if (followsNew) {
        unfinished.push(false);
      }
      super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitInsn(int opcode) {
      if (followsNew && opcode == DUP) {
        unfinished.pop();
        unfinished.push(true);
      }
      followsNew = false;
      super.visitInsn(opcode);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      followsNew = false;
      super.visitVarInsn(opcode, slot);
    }

    @Override
    public void visitLdcInsn(Object constant) {
      followsNew = false;
      super.visitLdcInsn(constant);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      followsNew = false;
      super.visitIntInsn(opcode, operand);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      followsNew = false;
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isOfInterface) {
      followsNew = false;
      Bridge bridge = new Bridge(opcode, owner, name, descriptor, isOfInterface);
      boolean creates = bridge.creates() && !unfinished.isEmpty() && unfinished.pop();
      // No other method can stand in for a call through `super`, or for a protected one of Object.
      boolean isOwn =
          opcode == INVOKESPECIAL && !creates
              || owner.startsWith("[")
              || owner.equals("java/lang/Object") && name.matches("clone|finalize");
      if (isOwn || !members.contains(bridge.member())) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isOfInterface);
        return;
      }
      String bridgeName = bridges.computeIfAbsent(bridge, it -> "mantic$" + bridges.size());
      super.visitMethodInsn(
          INVOKESTATIC, className, bridgeName, bridge.ownDescriptor(), isInterface);
      if (creates) {
        // Stack map frames may name the object that `new` made here, so it goes only now.
        super.visitInsn(DUP_X2);
        super.visitInsn(POP);
        super.visitInsn(POP2);
      }
    }
  }
}
