package mantic.worker;

import java.util.Map;
import java.util.Set;
import mantic.runtime.Mutants;
import mantic.worker.MutatedClass.Operator;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Compiles planted faults into a method: it passes values and conditions through {@link
 * mantic.runtime.Faults}. It adds no jump, so the method's stack map frames stay valid.
 */
final class Planter extends MethodVisitor {
  private static final String FAULTS = "mantic/runtime/Faults";

  /** Typed instructions come in this order. */
  private static final Type[] NUMBERS = {
    Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE
  };

  private static final Set<String> COLLECTIONS =
      Set.of(
          "java/util/Collection",
          "java/util/List",
          "java/util/Map",
          "java/util/Set",
          "java/util/stream/Stream");

  private final Map<Integer, Map<Operator, Integer>> sites;
  private final SkippableCalls calls;

  /** The faults of the next instruction. */
  private Map<Operator, Integer> site = Map.of();

  Planter(MethodVisitor code, Map<Integer, Map<Operator, Integer>> sites, SkippableCalls calls) {
    super(Opcodes.ASM9, code);
    this.sites = sites;
    this.calls = calls;
  }

  void moveTo(int instruction) {
    site = sites.getOrDefault(instruction, Map.of());
  }

  private void call(String name, String value, Operator first, Operator second) {
    super.visitLdcInsn(site.get(first));
    super.visitLdcInsn(site.get(second));
    super.visitMethodInsn(Opcodes.INVOKESTATIC, FAULTS, name, "(" + value + "II)" + value, false);
  }

  /** The value that the instruction has just left on the stack. */
  private void vary(Type type) {
    if (!site.containsKey(Operator.MORE)) {
      return;
    }
    if (type.getSort() == Type.OBJECT) {
      String name = COLLECTIONS.contains(type.getInternalName()) ? "empty" : "vary";
      call(name, "Ljava/lang/Object;", Operator.MORE, Operator.LESS);
      super.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
    } else {
      String value = type.getSort() <= Type.INT ? "I" : type.getDescriptor();
      call("vary", value, Operator.MORE, Operator.LESS);
    }
  }

  static Type resultOf(int opcode) {
    if (opcode >= Opcodes.ISHL && opcode <= Opcodes.LXOR) {
      return NUMBERS[(opcode - Opcodes.ISHL) % 2];
    } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DNEG) {
      return NUMBERS[(opcode - Opcodes.IADD) % NUMBERS.length];
    }
    return switch (opcode) {
      case Opcodes.LCONST_0, Opcodes.LCONST_1, Opcodes.LLOAD, Opcodes.LALOAD -> Type.LONG_TYPE;
      case Opcodes.DCONST_0, Opcodes.DCONST_1, Opcodes.DLOAD, Opcodes.DALOAD -> Type.DOUBLE_TYPE;
      case Opcodes.FCONST_0, Opcodes.FCONST_1, Opcodes.FCONST_2, Opcodes.FLOAD, Opcodes.FALOAD ->
          Type.FLOAT_TYPE;
      default -> Type.INT_TYPE;
    };
  }

  @Override
  public void visitInsn(int opcode) {
    if (site.containsKey(Operator.SWAP)) {
      Mutator.compute(mv, opcode, site.get(Operator.SWAP));
    } else {
      super.visitInsn(opcode);
    }
    vary(resultOf(opcode));
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    super.visitIntInsn(opcode, operand);
    vary(Type.INT_TYPE);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    super.visitVarInsn(opcode, slot);
    vary(resultOf(opcode));
  }

  @Override
  public void visitLdcInsn(Object value) {
    super.visitLdcInsn(value);
    vary(typeOf(value));
  }

  static Type typeOf(Object constant) {
    return switch (constant.getClass().getSimpleName()) {
      case "Integer" -> Type.INT_TYPE;
      case "Long" -> Type.LONG_TYPE;
      case "Float" -> Type.FLOAT_TYPE;
      case "Double" -> Type.DOUBLE_TYPE;
      default -> Type.getType(String.class);
    };
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    vary(Type.getType(descriptor));
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle linker, Object... args) {
    super.visitInvokeDynamicInsn(name, descriptor, linker, args);
    vary(Type.getReturnType(descriptor));
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    int skip = site.getOrDefault(Operator.SKIP, Mutants.ABSENT);
    if (skip == Mutants.ABSENT) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      vary(Type.getReturnType(descriptor));
    } else {
      calls.invoke(mv, new SkippableCalls.Call(opcode, owner, name, descriptor, onInterface, skip));
    }
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (!site.containsKey(Operator.ALWAYS)) {
      super.visitJumpInsn(opcode, target);
      return;
    }
    Mutator.evaluateCondition(mv, opcode, Mutants.ABSENT, Mutants.ABSENT);
    call("jumps", "Z", Operator.ALWAYS, Operator.NEVER);
    super.visitJumpInsn(Opcodes.IFNE, target);
  }
}
