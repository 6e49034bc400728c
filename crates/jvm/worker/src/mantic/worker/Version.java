package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One version's class path. Each of its loaders has the classes afresh, with new static state. */
final class Version {
  final List<File> classPath;
  private final String name;
  private final URLClassLoader files;
  private final Instrumenter instrumenter;
  private final Map<String, byte[]> instrumented = new ConcurrentHashMap<>();

  Version(String name, List<File> classPath, Instrumenter instrumenter) throws IOException {
    this.name = name;
    this.classPath = classPath;
    this.instrumenter = instrumenter;
    URL[] urls = new URL[classPath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath.get(i).toURI().toURL();
    }
    files = new URLClassLoader(urls, null);
  }

  /**
   * A loader that also has the {@code extra} classes, and cannot see the worker or its libraries.
   */
  ClassLoader newLoader(Map<String, byte[]> extra) {
    return new Loader(extra);
  }

  static boolean isUnderTest(Class<?> type) {
    return type.getClassLoader() instanceof Loader;
  }

  private byte[] bytesOf(String name) throws ClassNotFoundException {
    byte[] known = instrumented.get(name);
    if (known != null) {
      return known;
    }
    try (InputStream in = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = instrumenter.rewrite(in.readAllBytes());
      instrumented.put(name, bytes);
      return bytes;
    } catch (IOException | RuntimeException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private final class Loader extends ClassLoader {
    private final Map<String, byte[]> extra;

    Loader(Map<String, byte[]> extra) {
      super(name, ClassLoader.getPlatformClassLoader());
      this.extra = extra;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = extra.containsKey(name) ? extra.get(name) : bytesOf(name);
      return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected URL findResource(String name) {
      return files.findResource(name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
      return files.findResources(name);
    }
  }
}
