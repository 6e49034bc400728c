package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mantic.runtime.Trace;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A version with its tests. Both count their steps, and the tests also report their calls. */
final class TestCode {
  /**
   * These count no steps, so that they go on after a test that was stopped, and are loaded once.
   */
  private static final List<String> FRAMEWORKS =
      List.of("junit.", "org.apiguardian.", "org.hamcrest.", "org.junit.", "org.opentest4j.");

  /** Calls of these would only crowd a trace. */
  private static final List<String> NOISE =
      List.of("com.google.common.truth.", "mantic.runtime.", "org.assertj.", "org.mockito.");

  final List<String> classPath;
  private final URLClassLoader tests;
  private final URLClassLoader everything;
  private final Instrumenter instrumenter = new Instrumenter(0, Map.of());
  private final Map<String, byte[]> rewritten = new HashMap<>();
  private final Map<String, Boolean> isTestByName = new HashMap<>();
  private final List<CallSite> sites = new ArrayList<>();

  TestCode(List<String> testClasses, List<String> needed) throws IOException {
    classPath = Stream.concat(testClasses.stream(), needed.stream()).toList();
    tests = new URLClassLoader(urls(testClasses), null);
    everything =
        new URLClassLoader(urls(classPath), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return loaded(super.findClass(name));
          }
        };
  }

  /** On a busy machine, loading alone could outlast the watchdog. */
  private static Class<?> loaded(Class<?> type) {
    Watchdog.progress(0);
    return type;
  }

  private static URL[] urls(List<String> paths) throws IOException {
    URL[] urls = new URL[paths.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(paths.get(i)).toURI().toURL();
    }
    return urls;
  }

  synchronized CallSite site(int number) {
    return sites.get(number);
  }

  /** One with fresh static state. */
  ClassLoader newLoader() {
    return new ClassLoader("tests", ClassLoader.getPlatformClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (isIn(FRAMEWORKS, name)) {
          return everything.loadClass(name);
        }
        byte[] bytes = bytesOf(name);
        return loaded(defineClass(name, bytes, 0, bytes.length));
      }

      @Override
      protected URL findResource(String name) {
        return everything.findResource(name);
      }

      @Override
      protected Enumeration<URL> findResources(String name) throws IOException {
        return everything.findResources(name);
      }
    };
  }

  private static boolean isIn(List<String> packages, String name) {
    return packages.stream().anyMatch(name::startsWith);
  }

  private static String fileOf(String name) {
    return name.replace('.', '/') + ".class";
  }

  private boolean isTest(String name) {
    return isTestByName.computeIfAbsent(name, it -> tests.findResource(fileOf(it)) != null);
  }

  private synchronized byte[] bytesOf(String name) throws ClassNotFoundException {
    if (!rewritten.containsKey(name)) {
      try (InputStream in = everything.getResourceAsStream(fileOf(name))) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] counting = instrumenter.rewrite(in.readAllBytes(), null);
        rewritten.put(name, isTest(name) ? reporting(counting) : counting);
      } catch (IOException | RuntimeException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
    return rewritten.get(name);
  }

  private byte[] reporting(byte[] original) {
    ClassReader reader = new ClassReader(original);
    Map<String, Integer> freeSlots = freeSlots(reader);
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
              boolean isSilent = tooLarge.contains(name + descriptor);
              return new CallReporter(
                  super.visitMethod(access, name, descriptor, signature, thrown),
                  freeSlots.getOrDefault(name + descriptor, 0),
                  descriptor.equals("()V") && (name.startsWith("test") || name.equals("setUp")),
                  site -> isSilent ? Trace.UNHEARD : number(site));
            }
          },
          0);
      try {
        return writer.toByteArray();
      } catch (MethodTooLargeException e) {
        if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
          return original;
        }
      }
    }
  }

  private int number(CallSite site) {
    String owner = site.owner();
    if (!site.mayMatter() || isIn(FRAMEWORKS, owner) || isIn(NOISE, owner) || isTest(owner)) {
      return Trace.UNHEARD;
    }
    sites.add(site);
    return sites.size() - 1;
  }

  private static Map<String, Integer> freeSlots(ClassReader reader) {
    Map<String, Integer> slots = new HashMap<>();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new MethodVisitor(Opcodes.ASM9) {
              @Override
              public void visitMaxs(int stack, int locals) {
                slots.put(name + descriptor, locals);
              }
            };
          }
        },
        ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return slots;
  }
}
