package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.Enumeration;
import java.util.List;
import java.util.function.UnaryOperator;
import mantic.runtime.Lookups;

/** Has the resources of a class path, leaves its classes to a subclass, and hides the worker. */
abstract class RewritingLoader extends ClassLoader {
  private final URLClassLoader files;

  RewritingLoader(String name, URLClassLoader files) {
    super(name, ClassLoader.getPlatformClassLoader());
    this.files = files;
  }

  static URL[] urls(List<File> classPath) throws IOException {
    URL[] urls = new URL[classPath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath.get(i).toURI().toURL();
    }
    return urls;
  }

  static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }

  static byte[] read(URLClassLoader files, String className, UnaryOperator<byte[]> rewrite)
      throws ClassNotFoundException {
    try (InputStream in = files.getResourceAsStream(fileOf(className))) {
      if (in == null) {
        throw new ClassNotFoundException(className);
      }
      byte[] bytes = in.readAllBytes();
      // Of one that is too new, the JVM says so itself. Java 8 writes version 52.
      boolean isTooNew = ByteBuffer.wrap(bytes).getChar(6) - 44 > Runtime.version().feature();
      return isTooNew ? bytes : rewrite.apply(bytes);
    } catch (IOException | RuntimeException e) {
      throw new ClassNotFoundException(className, e);
    }
  }

  @Override
  protected URL findResource(String name) {
    Lookups.resource(name);
    Footprint.addResource(name);
    return files.findResource(name);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return files.findResources(name);
  }
}
