package mantic.worker;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Passes each read of {@code System.out} through {@link mantic.runtime.Output}. */
final class OutputWatcher extends MethodVisitor {
  private static final String STREAM = "Ljava/io/PrintStream;";

  OutputWatcher(MethodVisitor code) {
    super(Opcodes.ASM9, code);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (owner.equals("java/lang/System") && name.equals("out")) {
      String type = "(" + STREAM + ")" + STREAM;
      super.visitMethodInsn(Opcodes.INVOKESTATIC, "mantic/runtime/Output", "watched", type, false);
    }
  }
}
