package mantic.worker;

import java.util.function.IntConsumer;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Announces the index of each instruction, by which marks and mutants name their places. */
final class Numbering extends MethodVisitor {
  private final IntConsumer listener;
  private int index;

  Numbering(MethodVisitor code, IntConsumer listener) {
    super(Opcodes.ASM9, code);
    this.listener = listener;
  }

  private void next() {
    listener.accept(index++);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.NEW) {
      // Stack map frames name a new object by the label of this instruction, so it must stay first.
      super.visitTypeInsn(opcode, type);
      next();
    } else {
      next();
      super.visitTypeInsn(opcode, type);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    next();
    super.visitInsn(opcode);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    next();
    super.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    next();
    super.visitVarInsn(opcode, slot);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    next();
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String type, boolean onInterface) {
    next();
    super.visitMethodInsn(opcode, owner, name, type, onInterface);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle linker, Object... args) {
    next();
    super.visitInvokeDynamicInsn(name, descriptor, linker, args);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    next();
    super.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitLdcInsn(Object value) {
    next();
    super.visitLdcInsn(value);
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    next();
    super.visitIincInsn(slot, increment);
  }

  @Override
  public void visitTableSwitchInsn(int low, int high, Label otherwise, Label... targets) {
    next();
    super.visitTableSwitchInsn(low, high, otherwise, targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    next();
    super.visitLookupSwitchInsn(otherwise, keys, targets);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    next();
    super.visitMultiANewArrayInsn(descriptor, dimensions);
  }
}
