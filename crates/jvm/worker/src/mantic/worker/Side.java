package mantic.worker;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One version as it is loaded now. */
final class Side {
  final int index;
  final Version version;
  final ClassLoader loader;
  final Layouts layouts;
  final StateDigest digest;
  final Subclasses subclasses;

  /** Scenarios with different settings run on it. */
  final boolean isShared;

  /** The class or member of each symbol, by its number, once it was needed. */
  Object[] resolved = new Object[64];

  private final ClassLoader otherVersion;
  private final Set<String> hiddenChanged;
  private MutatedSide mutated;

  private Side(
      int index,
      Version version,
      ClassLoader[] loaders,
      Set<String> hiddenChanged,
      boolean isShared) {
    this.index = index;
    this.version = version;
    this.hiddenChanged = hiddenChanged;
    this.isShared = isShared;
    loader = loaders[0];
    otherVersion = loaders[1];
    layouts = new Layouts(otherVersion, hiddenChanged, version.instrumenter);
    digest = new StateDigest(layouts);
    subclasses = new Subclasses(loader);
  }

  /** The versions with fresh static state. The old side is null if there is only one. */
  static Side[] load(Version[] versions, Set<String> hiddenChanged, boolean isShared) {
    ClassLoader newer = versions[1].newLoader(Map.of(), null);
    ClassLoader older = versions[0] == null ? newer : versions[0].newLoader(Map.of(), null);
    return new Side[] {
      older == newer
          ? null
          : new Side(0, versions[0], new ClassLoader[] {older, newer}, hiddenChanged, isShared),
      new Side(1, versions[1], new ClassLoader[] {newer, older}, hiddenChanged, isShared)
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
    ClassLoader[] loaders = {version.newMutatedLoader(mutantsOf), otherVersion};
    return new Side(index, version, loaders, hiddenChanged, true);
  }
}
