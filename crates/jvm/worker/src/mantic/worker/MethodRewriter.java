package mantic.worker;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Stands between the code of each method of a class and its copy. */
interface MethodRewriter {
  MethodVisitor before(MethodVisitor copy, String name, String descriptor);

  static byte[] rewrite(ClassReader reader, MethodRewriter rewriter) {
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor copy = super.visitMethod(access, name, descriptor, signature, thrown);
            return rewriter.before(copy, name, descriptor);
          }
        },
        0);
    return writer.toByteArray();
  }
}
