package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Copies classes, and makes public the classes and methods that their package can use. */
public final class Widener extends ClassVisitor {
  private final Set<String> classes;

  private Widener(ClassWriter writer, Set<String> classes) {
    super(Opcodes.ASM9, writer);
    this.classes = classes;
  }

  /** Takes the folder for the copies, and two files of lines: the class path, and the classes. */
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    List<File> classPath = Files.readAllLines(Path.of(args[1])).stream().map(File::new).toList();
    Set<String> classes = Set.copyOf(Files.readAllLines(Path.of(args[2])));
    try (URLClassLoader files = new URLClassLoader(RewritingLoader.urls(classPath), null)) {
      for (String name : classes) {
        Path copy = Path.of(args[0], RewritingLoader.fileOf(name));
        Files.createDirectories(copy.getParent());
        Files.write(copy, RewritingLoader.read(files, name, bytes -> widen(bytes, classes)));
      }
    }
  }

  private static byte[] widen(byte[] original, Set<String> classes) {
    ClassReader reader = new ClassReader(original);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Widener(writer, classes), 0);
    return writer.toByteArray();
  }

  private static int widened(int access) {
    boolean isKept = (access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)) != 0;
    return isKept && (access & Opcodes.ACC_BRIDGE) == 0
        ? access
        : access & ~Opcodes.ACC_PROTECTED | Opcodes.ACC_PUBLIC;
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    super.visit(version, widened(access), name, signature, parent, interfaces);
  }

  @Override
  public void visitInnerClass(String name, String outer, String simpleName, int access) {
    boolean isMember = outer != null && classes.contains(name.replace('/', '.'));
    super.visitInnerClass(name, outer, simpleName, isMember ? widened(access) : access);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    int given = name.equals("<clinit>") ? access : widened(access);
    return super.visitMethod(given, name, descriptor, signature, thrown);
  }
}
