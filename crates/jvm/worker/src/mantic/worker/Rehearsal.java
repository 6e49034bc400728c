package mantic.worker;

import java.io.File;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Loads the classes that a worker will need, so that the JVM can archive them as it exits. */
public final class Rehearsal {
  private static final String WITNESS =
      "java.util.List list = new java.util.ArrayList(java.util.Arrays.asList(1, \"a\", 2.0));"
          + " try { list.forEach(x -> { list.add(x); }); } catch (Throwable thrown) { }"
          + " return new double[] {Math.abs(-1), ((Object) list).hashCode()};";

  private Rehearsal() {}

  public static void main(String[] args) throws Exception {
    File jar = Agent.jar().toFile();
    Instrumenter instrumenter = new Instrumenter(0, Map.of(), Set.of());
    try (JarFile classes = new JarFile(jar)) {
      for (JarEntry entry : classes.stream().toList()) {
        String name = entry.getName().replace('/', '.');
        if (name.endsWith(".class")) {
          Class.forName(name.substring(0, name.lastIndexOf('.')));
          try (InputStream in = classes.getInputStream(entry)) {
            instrumenter.rewrite(in.readAllBytes(), null);
          }
        }
      }
    }
    Version version = new Version("rehearsal", List.of(jar), instrumenter);
    Map<String, byte[]> compiled =
        new WitnessCompiler(version.classPath).compile(List.of(WITNESS)).classes();
    version
        .newLoader(compiled, null)
        .loadClass(WitnessCompiler.className(0))
        .getMethod("run")
        .invoke(null);
    ProcessHandle.current().parent();
  }
}
