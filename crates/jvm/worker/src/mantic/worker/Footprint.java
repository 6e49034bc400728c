package mantic.worker;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mantic.runtime.Probe;

/** The code that calls have used. What they showed holds for as long as that is the same. */
final class Footprint {
  /** Those that any loader was asked for. */
  static final Set<String> classes = ConcurrentHashMap.newKeySet();

  /** The hashes of methods that are too large for probes, and so may have run. */
  static final Set<Integer> unprobed = ConcurrentHashMap.newKeySet();

  /** The classes that were asked for as resources. */
  private static final Set<String> files = ConcurrentHashMap.newKeySet();

  private Footprint() {}

  static void addResource(String name) {
    if (name.endsWith(".class")) {
      files.add(name.substring(0, name.lastIndexOf('.')).replace('/', '.'));
    }
  }

  /** Writes it, and starts over. */
  static void take(Reply reply) {
    reply.putTexts(List.copyOf(classes)).putTexts(List.copyOf(files));
    classes.clear();
    files.clear();
    unprobed.forEach(hash -> Probe.entered[hash] = true);
    for (int hash = 0; hash < Probe.entered.length; hash++) {
      reply.putFlag(Probe.entered[hash]);
      Probe.entered[hash] = false;
    }
  }
}
