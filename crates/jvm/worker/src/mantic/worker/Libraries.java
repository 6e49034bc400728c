package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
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

  /**
   * Where the project has one of these libraries too, its own comes first, as it would for users.
   */
  Libraries(List<File> jars, List<File> projectPath) throws IOException {
    this.jars = jars;
    List<File> all = new ArrayList<>(projectPath);
    all.addAll(jars);
    loader =
        new URLClassLoader(RewritingLoader.urls(all), ClassLoader.getPlatformClassLoader()) {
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
    for (File jar : jars) {
      if (jar.getName().startsWith("byte-buddy-agent")) {
        start(jar);
      }
    }
  }

  /** Mockito would attach an agent of its own, which the guard forbids. It gets the worker's. */
  private void start(File agent) throws IOException {
    Agent.instrumentation.appendToSystemClassLoaderSearch(new JarFile(agent));
    try {
      Class.forName("net.bytebuddy.agent.Installer")
          .getMethod("premain", String.class, Instrumentation.class)
          .invoke(null, "", Agent.instrumentation);
      Thread.currentThread().setContextClassLoader(loader);
      load(MOCKITO + "Mockito").getMethod("mock", Class.class).invoke(null, AutoCloseable.class);
    } catch (ReflectiveOperationException | LinkageError e) {
      // Each witness that needs it fails in its turn, and so is not confirmed.
    }
  }

  static boolean owns(String className) {
    return PACKAGES.stream().anyMatch(className::startsWith);
  }

  Class<?> load(String className) throws ClassNotFoundException {
    return loader.loadClass(className);
  }
}
