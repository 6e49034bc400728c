package mantic.worker;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One version as it is loaded now. */
final class Side {
  /** How many sides are in use at a time: each version, without mutants and with them. */
  static final int SLOTS = 4;

  final int index;
  final int slot;
  final Version version;
  final ClassLoader loader;
  final Layouts layouts;
  final StateDigest digest;
  private final ClassLoader otherVersion;
  private final Set<String> hiddenChanged;
  private MutatedSide mutated;

  private Side(
      int slot,
      Version version,
      ClassLoader loader,
      ClassLoader otherVersion,
      Set<String> hiddenChanged) {
    this.slot = slot;
    this.version = version;
    this.loader = loader;
    this.otherVersion = otherVersion;
    this.hiddenChanged = hiddenChanged;
    index = slot % 2;
    layouts = new Layouts(otherVersion, hiddenChanged);
    digest = new StateDigest(layouts);
  }

  /** Both versions, with fresh static state. */
  static Side[] load(Version[] versions, Set<String> hiddenChanged) {
    ClassLoader older = versions[0].newLoader(Map.of());
    ClassLoader newer = versions[1].newLoader(Map.of());
    return new Side[] {
      new Side(0, versions[0], older, newer, hiddenChanged),
      new Side(1, versions[1], newer, older, hiddenChanged)
    };
  }

  MutatedSide mutated() {
    if (mutated == null) {
      mutated = new MutatedSide(this);
    }
    return mutated;
  }

  /** The same version with fresh static state, and with mutants compiled in. */
  Side withMutants(Function<String, MutatedClass> mutantsOf) {
    ClassLoader fresh = version.newMutatedLoader(mutantsOf);
    return new Side(2 + index, version, fresh, otherVersion, hiddenChanged);
  }
}
