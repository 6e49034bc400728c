package mantic.bridging;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Tells the classes of tests from all others, and has their calls bridged as they are loaded. */
public final class TestTransformer implements ClassFileTransformer {
  /** Where Maven, Gradle and IDEs put compiled tests. */
  private static final Pattern USUAL =
      Pattern.compile(
          ".*(/test-classes|/(classes/[^/]+|out|bin)/[^/]*[tT]est(/[^/]+)?|-tests\\.jar)/?");

  private final List<Path> folders = new ArrayList<>();
  private final AtomicBoolean hasWarned = new AtomicBoolean();
  private final String runtime;
  private final Set<String> members;

  public TestTransformer(String folders) throws IOException, ClassNotFoundException {
    for (String folder : (folders == null ? "" : folders).split(File.pathSeparator)) {
      if (!folder.isEmpty()) {
        this.folders.add(new File(folder).getCanonicalFile().toPath());
      }
    }
    try (InputStream in = getClass().getResourceAsStream("/watched.txt")) {
      List<String> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
      runtime = lines.get(0) + "OracleCall";
      members = Set.copyOf(lines.subList(1, lines.size()));
      // Its summary also tells of a run in which nothing was watched.
      Class.forName(lines.get(0) + "OracleFindings", true, ClassLoader.getSystemClassLoader());
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> known, ProtectionDomain domain, byte[] original) {
    try {
      if (loader == null || !isOfTests(domain) || !seesRuntime(loader)) {
        return null;
      }
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      Bridger bridger = new Bridger(writer, members, runtime.replace('.', '/'));
      new ClassReader(original).accept(bridger, 0);
      return bridger.hasBridges() ? writer.toByteArray() : null;
    } catch (IOException | URISyntaxException | RuntimeException failure) {
      System.err.println("mantic: the calls in " + name + " are not watched: " + failure);
      return null;
    }
  }

  private boolean isOfTests(ProtectionDomain domain) throws IOException, URISyntaxException {
    boolean isKnown = domain != null && domain.getCodeSource() != null;
    URL place = isKnown ? domain.getCodeSource().getLocation() : null;
    if (place == null || !place.getProtocol().equals("file")) {
      return false;
    }
    return folders.isEmpty()
        ? USUAL.matcher(place.getPath()).matches()
        : folders.contains(new File(place.toURI()).getCanonicalFile().toPath());
  }

  /** The oracles lie on the JVM's class path, and could not link to classes that lie elsewhere. */
  private boolean seesRuntime(ClassLoader loader) {
    boolean sees = loader == ClassLoader.getSystemClassLoader();
    if (!sees && !hasWarned.getAndSet(true)) {
      System.err.println(
          "mantic: tests in a class loader of their own are not watched."
              + " Have them forked onto the class path, or use `mantic wrap`.");
    }
    return sees;
  }
}
