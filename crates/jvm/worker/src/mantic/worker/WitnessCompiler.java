package mantic.worker;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import mantic.runtime.World;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Compiles witnesses against one version, in memory. */
final class WitnessCompiler {
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-nowarn", "-Xlint:none", "-g:none", "-Xmaxerrs", "10000");
  private static final List<String> PREVIEW =
      List.of("--enable-preview", "-source", Integer.toString(Runtime.version().feature()));

  /** The classes of the witnesses that compile, and the first error of each that does not. */
  record Compiled(Map<String, byte[]> classes, Map<Integer, String> errors) {}

  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
  private final List<String> options = new ArrayList<>(OPTIONS);

  WitnessCompiler(List<File> classPath) throws IOException {
    files.setLocation(StandardLocation.CLASS_PATH, classPath);
    files.setLocation(StandardLocation.SOURCE_PATH, List.of());
  }

  static String className(int index) {
    return "ManticWitness" + index;
  }

  Compiled compile(List<String> witnesses) {
    Compiled compiled = new Compiled(new HashMap<>(), new HashMap<>());
    List<Source> left = new ArrayList<>();
    for (int i = 0; i < witnesses.size(); i++) {
      left.add(new Source(i, witnesses.get(i)));
    }
    while (!left.isEmpty()) {
      DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
      JavaFileManager inMemory = new InMemory(files, compiled.classes());
      if (compiler.getTask(Writer.nullWriter(), inMemory, said, options, null, left).call()) {
        break;
      }
      if (!options.containsAll(PREVIEW) && asksForPreview(said)) {
        options.addAll(PREVIEW);
        continue;
      }
      int known = compiled.errors().size();
      for (Diagnostic<? extends JavaFileObject> error : said.getDiagnostics()) {
        if (error.getKind() == Diagnostic.Kind.ERROR
            && error.getSource() instanceof Source source) {
          compiled.errors().putIfAbsent(source.index, error.getMessage(null));
        }
      }
      if (compiled.errors().size() == known) {
        left.forEach(
            source -> compiled.errors().put(source.index, said.getDiagnostics().toString()));
      }
      left.removeIf(source -> compiled.errors().containsKey(source.index));
    }
    return compiled;
  }

  private static boolean asksForPreview(DiagnosticCollector<JavaFileObject> said) {
    return said.getDiagnostics().stream()
        .anyMatch(it -> String.valueOf(it.getCode()).startsWith("compiler.err.preview"));
  }

  /** A witness lets time pass by sleeping, which here only moves the clock. */
  private static byte[] withoutRealSleep(byte[] compiled) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor rewriter =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new MethodVisitor(
                api, super.visitMethod(access, name, descriptor, signature, thrown)) {
              @Override
              public void visitMethodInsn(
                  int opcode, String owner, String callee, String type, boolean isInterface) {
                boolean sleeps = owner.equals("java/lang/Thread") && callee.equals("sleep");
                String target = sleeps ? Type.getInternalName(World.class) : owner;
                super.visitMethodInsn(opcode, target, callee, type, isInterface);
              }
            };
          }
        };
    new ClassReader(compiled).accept(rewriter, 0);
    return writer.toByteArray();
  }

  private static final class Source extends SimpleJavaFileObject {
    private final int index;
    private final String witness;

    Source(int index, String witness) {
      super(URI.create("string:///" + className(index) + ".java"), Kind.SOURCE);
      this.index = index;
      this.witness = witness;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      String body = witness.endsWith(";") ? witness : "return " + witness + ";";
      String head = "public class " + className(index);
      return head + " { public static Object run() throws Throwable { " + body + " } }";
    }
  }

  private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
    private final Map<String, byte[]> classes;

    InMemory(JavaFileManager files, Map<String, byte[]> classes) {
      super(files);
      this.classes = classes;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("bytes:///" + name), kind) {
        @Override
        public OutputStream openOutputStream() {
          return new ByteArrayOutputStream() {
            @Override
            public void close() {
              classes.put(name, withoutRealSleep(toByteArray()));
            }
          };
        }
      };
    }
  }
}
