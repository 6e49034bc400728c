package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import mantic.runtime.Guard;
import mantic.runtime.Settings;

/** One version's class path. Each of its loaders has the classes afresh, with new static state. */
final class Version {
  /** About the time that loading a class again takes, with its first, slow calls. */
  private static final int STEPS_OF_CLASS = 100_000;

  private static final int STEPS_PER_BYTE = 8;

  /** More mean a framework, which takes a second to load again. */
  private static final int MOST_CLASSES_TO_RELOAD = 200;

  final List<File> classPath;
  private final String name;
  private final URLClassLoader files;
  final Instrumenter instrumenter;
  private final Map<String, byte[]> instrumented = new ConcurrentHashMap<>();
  private final Map<String, MutatedClass> mutants = new HashMap<>();

  Version(String name, List<File> classPath, Instrumenter instrumenter) throws IOException {
    this.name = name;
    this.classPath = classPath;
    this.instrumenter = instrumenter;
    files = new URLClassLoader(RewritingLoader.urls(classPath), null);
  }

  /**
   * A loader that also has the {@code extra} classes, and cannot see the worker or its libraries.
   */
  ClassLoader newLoader(Map<String, byte[]> extra, Libraries libraries) {
    return new Loader(extra, libraries, name -> null);
  }

  /** A loader that asks for the mutants of each class, and is told null if it is to have none. */
  ClassLoader newMutatedLoader(Function<String, MutatedClass> mutantsOf) {
    return new Loader(Map.of(), null, mutantsOf);
  }

  /** A class always has the same mutants, so they are parsed and compiled in only once. */
  MutatedClass readMutants(Request request) {
    String className = request.getText();
    boolean isPlanted = request.getFlag();
    String key = className + " " + isPlanted;
    int length = request.getInt();
    if (mutants.containsKey(key)) {
      request.skip(length);
    } else {
      mutants.put(key, new MutatedClass(className, isPlanted, request));
    }
    return mutants.get(key);
  }

  static boolean isUnderTest(Class<?> type) {
    return type.getClassLoader() instanceof Loader;
  }

  static boolean isQuickToReload(ClassLoader loader) {
    return ((Loader) loader).defined <= MOST_CLASSES_TO_RELOAD;
  }

  static Class<?> define(ClassLoader loader, String name, byte[] bytes) {
    return ((Loader) loader).define(name, bytes);
  }

  private byte[] bytesOf(String name, MutatedClass itsMutants) throws ClassNotFoundException {
    byte[] known = itsMutants == null ? instrumented.get(name) : itsMutants.bytes;
    if (known != null) {
      return known;
    }
    byte[] bytes = RewritingLoader.read(files, name, it -> instrumenter.rewrite(it, itsMutants));
    if (itsMutants == null) {
      instrumented.put(name, bytes);
    } else {
      itsMutants.bytes = bytes;
    }
    return bytes;
  }

  private final class Loader extends RewritingLoader {
    private final Map<String, byte[]> extra;
    private final Function<String, MutatedClass> mutantsOf;

    /** Null unless it runs a witness that needs them. */
    private final Libraries libraries;

    private int defined;

    Loader(
        Map<String, byte[]> extra, Libraries libraries, Function<String, MutatedClass> mutantsOf) {
      super(name, files);
      this.extra = extra;
      this.libraries = libraries;
      this.mutantsOf = mutantsOf;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (libraries != null && Libraries.owns(name)) {
        return libraries.load(name);
      }
      byte[] declared = Declared.CLASSES.get(name);
      if (declared != null) {
        return define(name, declared);
      }
      Footprint.classes.add(name);
      Watchdog.stillLoading();
      byte[] bytes =
          extra.containsKey(name) ? extra.get(name) : bytesOf(name, mutantsOf.apply(name));
      int steps = Math.max(STEPS_OF_CLASS, STEPS_PER_BYTE * bytes.length);
      Guard.addWork(Settings.areClassesShared ? 0 : steps);
      return define(name, bytes);
    }

    Class<?> define(String name, byte[] bytes) {
      defined++;
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
}
