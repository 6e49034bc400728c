package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import java.util.List;
import java.util.function.UnaryOperator;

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
      return rewrite.apply(in.readAllBytes());
    } catch (IOException | RuntimeException e) {
      throw new ClassNotFoundException(className, e);
    }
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
