package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mantic.runtime.Trace;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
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

  /** The calls that give a mock its answers, which {@code mocks.rs} reads. */
  private static final Pattern STUBBING =
      Pattern.compile("when|given|(then|will|do)(Return|Throw)");

  final List<String> classPath;
  private final URLClassLoader tests;
  private final URLClassLoader everything;
  private final URLClassLoader mockito;
  private final Instrumenter instrumenter = new Instrumenter(0, Map.of(), Set.of());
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
    mockito =
        new URLClassLoader(urls(classPath), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!isIn(FRAMEWORKS, name) && !Libraries.owns(name)) {
              // Or a mock would implement a second copy of the project's interface.
              throw new ClassNotFoundException(name);
            }
            return Libraries.owns(name)
                ? loaded(super.findClass(name))
                : everything.loadClass(name);
          }
        };
    Libraries.start(needed.stream().map(File::new).toList(), mockito);
  }

  /** On a busy machine, loading alone could outlast the watchdog. */
  private static Class<?> loaded(Class<?> type) {
    Watchdog.progress(0);
    return type;
  }

  private static URL[] urls(List<String> paths) throws IOException {
    return RewritingLoader.urls(paths.stream().map(File::new).toList());
  }

  synchronized CallSite site(int number) {
    return sites.get(number);
  }

  /** One with fresh static state. */
  ClassLoader newLoader() {
    return new RewritingLoader("tests", everything) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (isIn(FRAMEWORKS, name) || Libraries.owns(name)) {
          return mockito.loadClass(name);
        }
        byte[] bytes = bytesOf(name);
        return loaded(defineClass(name, bytes, 0, bytes.length));
      }
    };
  }

  private static boolean isIn(List<String> packages, String name) {
    return packages.stream().anyMatch(name::startsWith);
  }

  private boolean isTest(String name) {
    return isTestByName.computeIfAbsent(
        name, it -> tests.findResource(RewritingLoader.fileOf(it)) != null);
  }

  private synchronized byte[] bytesOf(String name) throws ClassNotFoundException {
    if (!rewritten.containsKey(name)) {
      byte[] counting =
          RewritingLoader.read(everything, name, it -> instrumenter.rewrite(it, null));
      rewritten.put(name, isTest(name) ? reporting(counting) : counting);
    }
    return rewritten.get(name);
  }

  private byte[] reporting(byte[] original) {
    ClassReader reader = new ClassReader(original);
    Map<String, Integer> freeSlots = freeSlots(reader);
    Set<String> tooLarge = new HashSet<>();
    MethodRewriter rewriter =
        (copy, name, descriptor) ->
            new CallReporter(
                copy,
                freeSlots.getOrDefault(name + descriptor, 0),
                descriptor.equals("()V") && (name.startsWith("test") || name.equals("setUp")),
                site -> tooLarge.contains(name + descriptor) ? Trace.UNHEARD : number(site));
    while (true) {
      try {
        return MethodRewriter.rewrite(reader, rewriter);
      } catch (MethodTooLargeException e) {
        if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
          return original;
        }
      }
    }
  }

  private int number(CallSite site) {
    String owner = site.owner();
    boolean stubs = owner.startsWith(Libraries.MOCKITO) && STUBBING.matcher(site.name()).matches();
    boolean isNoise = isIn(FRAMEWORKS, owner) || (isIn(NOISE, owner) && !stubs);
    if (!site.mayMatter() || isNoise || isTest(owner)) {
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
