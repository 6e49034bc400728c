package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One version's class path. Each of its loaders has the classes afresh, with new static state. */
final class Version {
  final List<File> classPath;
  private final String name;
  private final URLClassLoader files;
  private final Instrumenter instrumenter;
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
  ClassLoader newLoader(Map<String, byte[]> extra) {
    return new Loader(extra, name -> null);
  }

  /** A loader that asks for the mutants of each class, and is told null if it is to have none. */
  ClassLoader newMutatedLoader(Function<String, MutatedClass> mutantsOf) {
    return new Loader(Map.of(), mutantsOf);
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

    Loader(Map<String, byte[]> extra, Function<String, MutatedClass> mutantsOf) {
      super(name, files);
      this.extra = extra;
      this.mutantsOf = mutantsOf;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes =
          extra.containsKey(name) ? extra.get(name) : bytesOf(name, mutantsOf.apply(name));
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
}
