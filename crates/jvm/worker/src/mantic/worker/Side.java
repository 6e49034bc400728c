package mantic.worker;

import java.util.Map;
import java.util.Set;

/** One version as it is loaded now. */
final class Side {
  final int index;
  final ClassLoader loader;
  StateDigest digest;

  private Side(int index, Version version) {
    this.index = index;
    loader = version.newLoader(Map.of());
  }

  /** Both versions, with fresh static state. */
  static Side[] load(Version[] versions, Set<String> hiddenChanged) {
    Side[] sides = {new Side(0, versions[0]), new Side(1, versions[1])};
    sides[0].digest = new StateDigest(new Layouts(sides[1].loader, hiddenChanged));
    sides[1].digest = new StateDigest(new Layouts(sides[0].loader, hiddenChanged));
    return sides;
  }
}
