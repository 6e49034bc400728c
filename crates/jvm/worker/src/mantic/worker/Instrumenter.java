package mantic.worker;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import mantic.runtime.Probe;
import mantic.runtime.Stop;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Rewrites the classes of one version so that they count steps and report what they do. */
final class Instrumenter {
  static final String GUARD = "mantic/runtime/Guard";
  static final String PROBE = "mantic/runtime/Probe";
  static final String WORLD = "mantic/runtime/World";

  private final int side;

  /** For each changed method, the ids of its marks by the index of their instruction. */
  private final Map<String, Map<Integer, Integer>> marks;

  Instrumenter(int side, Map<String, Map<Integer, Integer>> marks) {
    this.side = side;
    this.marks = marks;
  }

  /** A method is named as {@code java.lang.String.charAt(I)C}. */
  static int hashOf(String method) {
    return (method.hashCode() * 0x9E3779B9) >>> 16;
  }

  static boolean readsClock(String owner, String name) {
    return owner.equals("java/lang/System")
        && (name.equals("currentTimeMillis") || name.equals("nanoTime"));
  }

  static void refuse(MethodVisitor code, Stop reason) {
    code.visitIntInsn(Opcodes.BIPUSH, reason.ordinal());
    code.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, "refuse", "(I)V", false);
  }

  byte[] rewrite(byte[] original) {
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      try {
        return rewrite(new ClassReader(original), tooLarge);
      } catch (MethodTooLargeException e) {
        // It stays as it is. The patched JDK and the watchdog still hold it.
        if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
          throw e;
        }
      }
    }
  }

  private byte[] rewrite(ClassReader reader, Set<String> untouched) {
    String owner = reader.getClassName().replace('/', '.');
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
            if (untouched.contains(name + descriptor)) {
              return code;
            }
            String method = owner + "." + name + descriptor;
            int firstSite = hashOf(method) << 16 | hashOf(method + side) & (Probe.SLOTS - 1);
            boolean isInitialiser = name.equals("<clinit>");
            code = new CostCounter(code, isInitialiser);
            code = isInitialiser ? code : new BranchReporter(code, firstSite);
            return marks.containsKey(method) ? new MarkReporter(code, marks.get(method)) : code;
          }
        },
        0);
    return writer.toByteArray();
  }
}
