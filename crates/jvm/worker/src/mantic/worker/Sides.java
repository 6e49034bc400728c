package mantic.worker;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import mantic.runtime.Settings;

/** Gives each scenario both versions with the static state that it is to start from. */
final class Sides {
  private static final int MOST_KEPT = 8;
  private static final int MOST_KEPT_WITH_FRAMEWORKS = 2;

  final Side[] shared;
  private final Version[] versions;
  private final Set<String> hiddenChanged;

  /** By the settings that their initialisers saw. */
  private final Map<Map<String, String>, Side[]> underSettings = new LinkedHashMap<>();

  Sides(Version[] versions, Set<String> hiddenChanged) {
    this.versions = versions;
    this.hiddenChanged = hiddenChanged;
    shared = Side.load(versions, hiddenChanged, true);
  }

  /** A framework takes seconds to load again, which only a changed class is worth. */
  private boolean isWorthReload(String className) {
    return Version.isQuickToReload(shared[1].loader)
        || Arrays.stream(versions)
            .anyMatch(it -> it != null && it.instrumenter.hasChangedCode(className));
  }

  /**
   * An initialiser that starts a framework reads dozens of settings, and each would load it again.
   */
  private boolean hasReloadedFrameworks() {
    return underSettings.values().stream()
            .filter(
                sides ->
                    Arrays.stream(sides)
                        .anyMatch(it -> it != null && !Version.isQuickToReload(it.loader)))
            .count()
        >= MOST_KEPT_WITH_FRAMEWORKS;
  }

  Side[] of(Scenario scenario) {
    if (scenario.world().isEmpty()) {
      return shared;
    } else if (scenario.startsFresh()) {
      return Side.load(versions, hiddenChanged, false);
    } else if (scenario.isLate()) {
      return shared;
    }
    Map<String, String> seen = new TreeMap<>(scenario.world());
    seen.keySet()
        .removeIf(
            name -> Settings.initialisersReading(name).stream().noneMatch(this::isWorthReload));
    if (seen.isEmpty() || (!underSettings.containsKey(seen) && hasReloadedFrameworks())) {
      return shared;
    } else if (!underSettings.containsKey(seen) && underSettings.size() == MOST_KEPT) {
      underSettings.remove(underSettings.keySet().iterator().next());
    }
    return underSettings.computeIfAbsent(seen, it -> Side.load(versions, hiddenChanged, false));
  }
}
