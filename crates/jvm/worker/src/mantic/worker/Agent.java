package mantic.worker;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mantic.runtime.Guard;
import mantic.runtime.Reads;
import mantic.runtime.Scratch;
import mantic.runtime.Settings;
import mantic.runtime.Tasks;
import mantic.runtime.WeakKeys;
import mantic.runtime.World;

/** Installs the patched JDK classes before anything else runs. */
public final class Agent {
  static Instrumentation instrumentation;

  private Agent() {}

  /** {@code list} names a file with the paths that may be read, with a NUL after each. */
  public static void premain(String list, Instrumentation given) throws Exception {
    instrumentation = given;
    for (String path : Files.readString(Path.of(list)).split("\0")) {
      Reads.allow(path);
    }
    Files.delete(Path.of(list));
    // The hooks must be ready first, or loading them would call them.
    Class.forName(Guard.class.getName(), true, null);
    Class.forName(World.class.getName(), true, null);
    Class.forName(Settings.class.getName(), true, null);
    Class.forName(Scratch.class.getName(), true, null);
    Class.forName(Tasks.class.getName(), true, null);
    Class.forName(WeakKeys.class.getName(), true, null);
    Set<Module> hooks = Set.of(Guard.class.getModule());
    given.redefineModule(Object.class.getModule(), hooks, Map.of(), Map.of(), Set.of(), Map.of());

    byte[] patches = Files.readAllBytes(jar().resolveSibling("jdk-patches"));
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(patches));
    List<ClassDefinition> definitions = new ArrayList<>();
    while (in.available() > 0) {
      Class<?> type = Class.forName(in.readUTF(), false, null);
      definitions.add(new ClassDefinition(type, in.readNBytes(in.readInt())));
    }
    given.redefineClasses(definitions.toArray(new ClassDefinition[0]));
  }

  static Path jar() throws URISyntaxException {
    return Path.of(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** Lets the worker read the fields of a JDK class. The code under test gains nothing by it. */
  static void open(Class<?> type) {
    Module worker = Agent.class.getModule();
    if (!type.getModule().isOpen(type.getPackageName(), worker)) {
      Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(worker));
      instrumentation.redefineModule(
          type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    }
  }
}
