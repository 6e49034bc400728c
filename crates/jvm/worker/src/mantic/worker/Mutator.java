package mantic.worker;

import java.util.Map;
import mantic.runtime.Mutants;
import mantic.worker.MutatedClass.Operator;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Replaces each instruction that has mutants by a call of {@link Mutants}. It adds no jump, so the
 * method's stack map frames stay valid.
 */
final class Mutator extends MethodVisitor {
  /** The conditions of the jumps, in the order of their opcodes: eq, ne, lt, ge, gt, le. */
  private static final int[] CONDITIONS = {
    Mutants.EQUAL,
    Mutants.LESS | Mutants.GREATER,
    Mutants.LESS,
    Mutants.GREATER | Mutants.EQUAL,
    Mutants.GREATER,
    Mutants.LESS | Mutants.EQUAL
  };

  /** Typed instructions come in this order. */
  private static final String TYPES = "IJFD";

  private static final String OBJECT = "Ljava/lang/Object;";

  private final Map<Integer, Map<Operator, Integer>> sites;
  private final Map<Integer, String> operands;
  private final Type returned;
  private final SkippableCalls calls;

  /** The mutants of the next instruction, or null. */
  private Map<Operator, Integer> site;

  Mutator(
      MethodVisitor code,
      Map<Integer, Map<Operator, Integer>> sites,
      Map<Integer, String> operands,
      String descriptor,
      SkippableCalls calls) {
    super(Opcodes.ASM9, code);
    this.sites = sites;
    this.operands = operands;
    this.calls = calls;
    returned = Type.getReturnType(descriptor);
  }

  void moveTo(int instruction) {
    site = sites.get(instruction);
  }

  private void pushNumber(Operator operator) {
    super.visitLdcInsn(site.getOrDefault(operator, Mutants.ABSENT));
  }

  private void call(String name, String operands, String result) {
    String descriptor = "(" + operands + ")" + result;
    super.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.MUTANTS, name, descriptor, false);
  }

  private static String typeAt(int index) {
    return String.valueOf(TYPES.charAt(index));
  }

  private Substitutions substitution(Operator operator) {
    int mutant = site.get(operator);
    return new Substitutions(mv, mutant, operands.get(mutant));
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    super.visitIntInsn(opcode, operand);
    if (site != null) {
      substitution(Operator.CONSTANT).constant(Type.INT_TYPE, operand);
    }
  }

  @Override
  public void visitLdcInsn(Object value) {
    super.visitLdcInsn(value);
    if (site != null) {
      substitution(Operator.CONSTANT).constant(Planter.typeOf(value), value);
    }
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    if (site == null) {
      super.visitVarInsn(opcode, slot);
    } else {
      substitution(Operator.ARGUMENT).argument(opcode, slot);
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (site == null) {
      super.visitFieldInsn(opcode, owner, name, descriptor);
    } else if (opcode == Opcodes.GETFIELD) {
      substitution(Operator.FIELD).read(owner, name, Type.getType(descriptor));
    } else {
      substitution(Operator.ASSIGNMENT).assignment(owner, name, Type.getType(descriptor));
    }
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (site == null) {
      super.visitJumpInsn(opcode, target);
      return;
    }
    int negation = site.getOrDefault(Operator.NEGATION, Mutants.ABSENT);
    evaluateCondition(mv, opcode, negation, site.getOrDefault(Operator.BOUNDARY, Mutants.ABSENT));
    super.visitJumpInsn(Opcodes.IFNE, target);
  }

  /** Replaces the operands of a conditional jump with whether it is taken. */
  static void evaluateCondition(MethodVisitor code, int opcode, int negation, int boundary) {
    boolean testsNull = opcode >= Opcodes.IFNULL;
    if (testsNull || opcode <= Opcodes.IFLE) {
      code.visitInsn(testsNull ? Opcodes.ACONST_NULL : Opcodes.ICONST_0);
    }
    int condition = opcode - (testsNull ? Opcodes.IFNULL : Opcodes.IFEQ);
    code.visitLdcInsn(CONDITIONS[condition % CONDITIONS.length]);
    code.visitLdcInsn(negation);
    boolean comparesObjects = opcode >= Opcodes.IF_ACMPEQ;
    if (!comparesObjects) {
      code.visitLdcInsn(boundary);
    }
    String descriptor = comparesObjects ? "(" + OBJECT + OBJECT + "II)Z" : "(IIIII)Z";
    code.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.MUTANTS, "jumps", descriptor, false);
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    if (site == null) {
      super.visitIincInsn(slot, increment);
      return;
    }
    super.visitVarInsn(Opcodes.ILOAD, slot);
    super.visitLdcInsn(increment);
    pushNumber(Operator.INCREMENT);
    call("increment", "III", "I");
    super.visitVarInsn(Opcodes.ISTORE, slot);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    if (site == null) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      return;
    } else if (site.containsKey(Operator.CONVERSION)) {
      substitution(Operator.CONVERSION).conversion(opcode, owner, name, descriptor, onInterface);
      return;
    }
    int mutant = site.getOrDefault(Operator.VOID_CALL, site.get(Operator.STATEMENT));
    calls.invoke(mv, new SkippableCalls.Call(opcode, owner, name, descriptor, onInterface, mutant));
  }

  @Override
  public void visitInsn(int opcode) {
    if (site == null) {
      super.visitInsn(opcode);
    } else if (site.containsKey(Operator.CONSTANT)) {
      super.visitInsn(opcode);
      substitution(Operator.CONSTANT).constant(Planter.resultOf(opcode), null);
    } else if (opcode >= Opcodes.IRETURN) {
      for (Operator operator : site.keySet()) {
        replaceResult(opcode, operator);
      }
      super.visitInsn(opcode);
    } else if (site.containsKey(Operator.NEGATIVE)) {
      String type = typeAt(opcode - Opcodes.INEG);
      pushNumber(Operator.NEGATIVE);
      call("negate", type + "I", type);
    } else {
      compute(mv, opcode, site.get(Operator.MATH));
    }
  }

  /** Stands for an arithmetic instruction, which the mutant replaces with another. */
  static void compute(MethodVisitor code, int opcode, int mutant) {
    // Shifts and bit operations exist for int and long alone.
    boolean isOnBits = opcode >= Opcodes.ISHL;
    int types = isOnBits ? 2 : TYPES.length();
    int offset = opcode - (isOnBits ? Opcodes.ISHL : Opcodes.IADD);
    String type = typeAt(offset % types);
    if (isOnBits && opcode <= Opcodes.LUSHR && type.equals("J")) {
      code.visitInsn(Opcodes.I2L);
    }
    code.visitLdcInsn((isOnBits ? Mutants.SHIFT_LEFT : Mutants.ADD) + offset / types);
    code.visitLdcInsn(mutant);
    String descriptor = "(" + type + type + "II)" + type;
    code.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.MUTANTS, "math", descriptor, false);
  }

  private void replaceResult(int opcode, Operator operator) {
    if (opcode == Opcodes.ARETURN) {
      super.visitLdcInsn(
          switch (operator) {
            case TRUE_RETURN -> "true";
            case FALSE_RETURN -> "false";
            case NULL_RETURN -> "null";
            default -> returned.getInternalName();
          });
      pushNumber(operator);
      call("replace", OBJECT + "Ljava/lang/String;I", OBJECT);
      super.visitTypeInsn(Opcodes.CHECKCAST, returned.getInternalName());
      return;
    }
    super.visitInsn(
        switch (opcode) {
          case Opcodes.LRETURN -> Opcodes.LCONST_0;
          case Opcodes.FRETURN -> Opcodes.FCONST_0;
          case Opcodes.DRETURN -> Opcodes.DCONST_0;
          default -> operator == Operator.TRUE_RETURN ? Opcodes.ICONST_1 : Opcodes.ICONST_0;
        });
    pushNumber(operator);
    String type = typeAt(opcode - Opcodes.IRETURN);
    call("replace", type + type + "I", type);
  }
}
