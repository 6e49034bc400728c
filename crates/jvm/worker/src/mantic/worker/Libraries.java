package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;

/** Mockito, for the witnesses that need it. It is loaded once, and counts no steps. */
final class Libraries {
  static final String MOCKITO = "org.mockito.";
  private static final List<String> PACKAGES = List.of(MOCKITO, "net.bytebuddy.", "org.objenesis.");

  final List<File> jars;
  private final ClassLoader loader;

  Libraries(List<File> jars, List<File> projectPath) throws IOException {
    this.jars = jars;
    URL[] urls = RewritingLoader.urls(around(projectPath));
    loader =
        new URLClassLoader(urls, ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            Watchdog.stillLoading();
            if (!owns(name)) {
              // Or a mock would implement a second copy of the project's interface.
              throw new ClassNotFoundException(name);
            }
            return super.findClass(name);
          }
        };
    start(jars, loader);
  }

  /**
   * These take the place of a Mockito that the project has, which may be too old for a witness.
   * Otherwise its own Byte Buddy comes first, as it would for users.
   */
  List<File> around(List<File> projectPath) {
    boolean hasMockito = projectPath.stream().anyMatch(it -> it.getName().startsWith("mockito-"));
    List<File> all = new ArrayList<>(projectPath);
    all.addAll(hasMockito ? 0 : all.size(), jars);
    return all;
  }

  /** Mockito would attach an agent of its own, which the guard forbids. It gets the worker's. */
  static void start(List<File> jars, ClassLoader loader) throws IOException {
    for (File jar : jars) {
      if (jar.getName().startsWith("byte-buddy-agent")) {
        start(jar, loader);
      }
    }
  }

  private static void start(File agent, ClassLoader loader) throws IOException {
    Agent.instrumentation.appendToSystemClassLoaderSearch(new JarFile(agent));
    try {
      Class.forName("net.bytebuddy.agent.Installer")
          .getMethod("premain", String.class, Instrumentation.class)
          .invoke(null, "", Agent.instrumentation);
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> mockito = loader.loadClass(MOCKITO + "Mockito");
      mockito.getMethod("mock", Class.class).invoke(null, AutoCloseable.class);
    } catch (ReflectiveOperationException | LinkageError e) {
      // Each witness or test that needs it fails in its turn.
    }
  }

  static boolean owns(String className) {
    return PACKAGES.stream().anyMatch(className::startsWith);
  }

  Class<?> load(String className) throws ClassNotFoundException {
    return loader.loadClass(className);
  }
}
