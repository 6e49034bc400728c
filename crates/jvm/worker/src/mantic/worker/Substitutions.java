package mantic.worker;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the mutants in which one value stands for another. Both are put on the stack, and {@link
 * mantic.runtime.Mutants} chooses.
 */
record Substitutions(MethodVisitor code, int mutant, String operand) {
  /** The constant itself is on the stack already. */
  void constant(Type type, Object value) {
    switch (type.getSort()) {
      case Type.INT -> code.visitLdcInsn(Integer.valueOf(operand));
      case Type.LONG -> code.visitLdcInsn(Long.valueOf(operand));
      case Type.FLOAT -> code.visitLdcInsn(Float.valueOf(operand));
      case Type.DOUBLE -> code.visitLdcInsn(Double.valueOf(operand));
      default -> code.visitLdcInsn(value + operand);
    }
    choose(type);
  }

  void argument(int opcode, int slot) {
    String[] slotAndType = operand.split(" ", 2);
    code.visitVarInsn(opcode, slot);
    code.visitVarInsn(opcode, Integer.parseInt(slotAndType[0]));
    choose(Type.getType(slotAndType[1]));
  }

  void read(String owner, String name, Type type) {
    code.visitInsn(Opcodes.DUP);
    code.visitFieldInsn(Opcodes.GETFIELD, owner, name, type.getDescriptor());
    swap(1, type.getSize());
    code.visitFieldInsn(Opcodes.GETFIELD, owner, operand, type.getDescriptor());
    choose(type);
  }

  /** The mutant stores what the field holds already. */
  void assignment(String owner, String name, Type type) {
    swap(1, type.getSize());
    code.visitInsn(type.getSize() == 1 ? Opcodes.DUP_X1 : Opcodes.DUP_X2);
    code.visitFieldInsn(Opcodes.GETFIELD, owner, name, type.getDescriptor());
    choose(type);
    code.visitFieldInsn(Opcodes.PUTFIELD, owner, name, type.getDescriptor());
  }

  /** The mutant gives the call's first operand in place of its result. */
  void conversion(int opcode, String owner, String name, String descriptor, boolean onInterface) {
    Type type = Type.getReturnType(descriptor);
    int receivers = opcode == Opcodes.INVOKESTATIC ? 0 : 1;
    boolean hasSecond = receivers + Type.getArgumentTypes(descriptor).length == 2;
    code.visitInsn(hasSecond || type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
    code.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    if (hasSecond) {
      swap(1, 1);
      code.visitInsn(Opcodes.POP);
    }
    swap(type.getSize(), type.getSize());
    choose(type);
  }

  /** Swaps the two values on top of the stack, which have those sizes. */
  private void swap(int below, int top) {
    if (top == 1) {
      code.visitInsn(Opcodes.SWAP);
    } else {
      code.visitInsn(below == 1 ? Opcodes.DUP2_X1 : Opcodes.DUP2_X2);
      code.visitInsn(Opcodes.POP2);
    }
  }

  private void choose(Type type) {
    boolean isObject = type.getSort() >= Type.ARRAY;
    String value =
        isObject ? "Ljava/lang/Object;" : type.getSort() <= Type.INT ? "I" : type.getDescriptor();
    code.visitLdcInsn(mutant);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        Instrumenter.MUTANTS,
        isObject ? "substitute" : "replace",
        "(" + value + value + "I)" + value,
        false);
    if (isObject) {
      code.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
    }
  }
}
