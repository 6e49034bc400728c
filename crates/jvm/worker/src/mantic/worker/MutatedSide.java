package mantic.worker;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * One version with mutants compiled in. It has a loader of its own, so that plain runs neither pay
 * for the mutants nor see what they do to static state.
 */
final class MutatedSide {
  final Side plain;
  private final Map<String, MutatedClass> classes = new HashMap<>();
  private final Set<String> loaded = new HashSet<>();
  private Side current;

  /** Some mutant has run on the present loader. */
  boolean mayBeSpoilt;

  MutatedSide(Side plain) {
    this.plain = plain;
  }

  void add(MutatedClass mutated) {
    if (classes.put(mutated.name, mutated) != mutated && loaded.contains(mutated.name)) {
      discard();
    }
  }

  Side current() {
    if (current == null) {
      current = plain.withMutants(this::loading);
    }
    return current;
  }

  private synchronized MutatedClass loading(String name) {
    loaded.add(name);
    return classes.get(name);
  }

  /** The next run has fresh static state. */
  synchronized void discard() {
    current = null;
    loaded.clear();
    mayBeSpoilt = false;
  }
}
