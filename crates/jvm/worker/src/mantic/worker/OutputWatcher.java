package mantic.worker;

import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Passes each read of {@code System.out} through {@link mantic.runtime.Output}. */
final class OutputWatcher extends MethodVisitor {
  private static final String STREAM = "Ljava/io/PrintStream;";

  /** Their console appenders print too, and what is logged is no part of behaviour. */
  private static final List<String> LOGGERS =
      List.of(
          "ch.qos.logback.",
          "org.apache.log4j.",
          "org.apache.logging.",
          "org.jboss.log",
          "org.slf4j.",
          "org.tinylog.");

  OutputWatcher(MethodVisitor code) {
    super(Opcodes.ASM9, code);
  }

  static boolean isLogger(String className) {
    return LOGGERS.stream().anyMatch(className::startsWith);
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
