package mantic.worker;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import mantic.runtime.Settings;

/** Gives each scenario both versions with the static state that it is to start from. */
final class Sides {
  private static final int MOST_KEPT = 8;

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

  Side[] of(Scenario scenario) {
    if (scenario.world().isEmpty()) {
      return shared;
    } else if (scenario.startsFresh()) {
      return Side.load(versions, hiddenChanged, false);
    }
    Map<String, String> seen = new TreeMap<>(scenario.world());
    seen.keySet().removeIf(name -> !Settings.wasReadInInitialiser(name));
    if (seen.isEmpty()) {
      return shared;
    } else if (!underSettings.containsKey(seen) && underSettings.size() == MOST_KEPT) {
      underSettings.remove(underSettings.keySet().iterator().next());
    }
    return underSettings.computeIfAbsent(seen, it -> Side.load(versions, hiddenChanged, false));
  }
}
