package mantic.worker;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Has a static method answer from its class's double, while a scenario has one. */
final class StaticEntry extends MethodVisitor {
  private static final String STATICS = "mantic/runtime/Statics";

  /** For the class, the name, the descriptor and the filling of the array. */
  private static final int STACK = 8;

  private final Type owner;
  private final String name;
  private final String descriptor;

  StaticEntry(MethodVisitor code, String owner, String name, String descriptor) {
    super(Opcodes.ASM9, code);
    this.owner = Type.getObjectType(owner.replace('.', '/'));
    this.name = name;
    this.descriptor = descriptor;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    Label real = new Label();
    mv.visitLdcInsn(owner);
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, STATICS, "isDoubled", "(Ljava/lang/Class;)Z", false);
    mv.visitJumpInsn(Opcodes.IFEQ, real);
    mv.visitLdcInsn(owner);
    mv.visitLdcInsn(name);
    mv.visitLdcInsn(descriptor);
    Boxing.pushArguments(mv, descriptor, 0);
    String takes = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)";
    mv.visitMethodInsn(
        Opcodes.INVOKESTATIC, STATICS, "answer", takes + "Ljava/lang/Object;", false);
    Boxing.unbox(mv, Type.getReturnType(descriptor));
    mv.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    mv.visitLabel(real);
    mv.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    // The method's own code may start with a frame too.
    mv.visitInsn(Opcodes.NOP);
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(Math.max(stack, STACK), locals);
  }
}
