package mantic.worker;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mantic.runtime.Probe;
import mantic.runtime.Settings;
import mantic.runtime.World;

/** Looks for the first thing that a caller could see to differ between two finished runs. */
final class Comparison {
  private final Scenario input;
  private final Run older;
  private final Run newer;

  /** Whether to look at what is too costly for every call: sharing, and getters by reflection. */
  private final boolean isThorough;

  /** One bit for each root whose private state the call left different. */
  int unsettledRoots;

  /** The roots that share something with the result in one version only. */
  private int sharedByOne;

  /** The first difference that no witness shows. */
  Difference note;

  /** The observers that saw the difference and made the note, if any did. */
  Observer seenBy;

  Observer notedBy;

  Comparison(Run older, Run newer, boolean isThorough) {
    this.older = older;
    this.newer = newer;
    this.isThorough = isThorough;
    input = older.input;
  }

  /** A bit for each root for which the versions had built different state before the call. */
  int rootsApart() {
    int roots = 0;
    for (int root = 1; root < Math.min(older.roots.length, Scenario.STATICS); root++) {
      roots |= startedApart(root) ? 1 << root : 0;
    }
    return roots;
  }

  private boolean startedApart(int root) {
    StateDigest.State was = older.before[root];
    StateDigest.State is = newer.before[root];
    if (was == null || is == null) {
      return !areEqualImmutables(older.roots[root], newer.roots[root]);
    }
    return was.common() != is.common() || was.own() != is.own();
  }

  boolean endedAlike() {
    Class<?> was = older.outcome.catchableClass();
    Class<?> is = newer.outcome.catchableClass();
    return was == null || is == null ? was == is : was.getName().equals(is.getName());
  }

  void write(Difference difference, Reply reply) {
    boolean exits = older.exitStatus != null || newer.exitStatus != null;
    boolean isAfterThrow =
        exits
            ? (older.exitStatus == null && !older.outcome.returned())
                || (newer.exitStatus == null && !newer.outcome.returned())
            : !older.outcome.returned() && endedAlike();
    difference.write(reply, rootsApart(), isAfterThrow, exits, older.ranTasks || newer.ranTasks);
  }

  Difference find() {
    String substitution = Contracts.substitution(older, newer);
    if (substitution != null) {
      note = Difference.note("substitution", substitution);
      return null;
    }
    Difference difference = findAny();
    return difference != null && Contracts.isContradicted(older, newer) ? null : difference;
  }

  private Difference findAny() {
    if (!Objects.equals(older.exitStatus, newer.exitStatus)) {
      return Difference.inCall("exit", older.exitStatus, newer.exitStatus);
    } else if (!endedAlike()) {
      return visible(Observation.of(older, older.outcome), Observation.of(newer, newer.outcome));
    }
    noteUnsettledRoots();
    // A plain result says the most, and looking at objects may disturb what the observers see.
    boolean isPlain = older.after[0] == null && newer.after[0] == null;
    Difference difference = isPlain && (unsettledRoots & 1) != 0 ? inRoot(0) : null;
    Difference effect = difference == null ? inEffects() : null;
    if (difference != null || older.exitStatus != null) {
      return difference == null ? effect : difference;
    }
    Probe.start(false);
    // Follow-ups would set the objects up further.
    Difference inSetUp = isThorough ? inSetUp() : null;
    difference = findIn(unsettledRoots | 1 << Scenario.STATICS);
    difference = difference == null || isGettersOwn(difference) ? inIdentityOfResult() : difference;
    difference = difference == null ? inSetUp : difference;
    if (sharedByOne != 0 && note == null) {
      note = Difference.note("sharing", "");
    }
    for (int root = 0; root < Math.min(older.roots.length, Scenario.STATICS); root++) {
      if (note == null && difference == null && isThorough && hidesItsSetUp(root)) {
        String name = newer.roots[root].getClass().getSimpleName();
        note = Difference.note("unshown", "what the " + name + " holds, which no getter shows");
      }
    }
    return difference == null || (effect != null && rootOf(difference) != 0) ? effect : difference;
  }

  private Difference inSetUp() {
    if (input.member() == null
        || !older.outcome.returned()
        || !input.member().configures(newer.side)) {
      return null;
    }
    for (int root = 0; root < Math.min(older.roots.length, Scenario.STATICS); root++) {
      if ((unsettledRoots >>> root & 1) != 0 && (root == 0 || !startedApart(root))) {
        Difference difference =
            Configuration.between(older, older.roots[root], newer, newer.roots[root]);
        if (difference != null) {
          return difference.at(false, root);
        }
      }
    }
    return null;
  }

  /**
   * Whether it is a library's object, such as a client or a registry, that the versions may have
   * set up in other ways. Its layout is not the project's to change.
   */
  private boolean hidesItsSetUp(int root) {
    StateDigest.State was = older.after[root];
    StateDigest.State is = newer.after[root];
    if ((unsettledRoots >>> root & 1) == 0 || was == null || is == null) {
      return false;
    }
    Object object = newer.roots[root];
    Class<?> type = object.getClass();
    boolean isReadToItsEnd =
        object instanceof Iterable
            || object instanceof Iterator
            || type.getName().startsWith("reactor.");
    return Version.isUnderTest(type)
        && !Settings.ownPackages.contains(type.getPackageName())
        && !Declared.CLASSES.containsKey(type.getName())
        && ProxyHandler.behind(object) == null
        && !isReadToItsEnd
        && (was.common() != is.common() || (is.isPartial() && !Getters.hasAny(type)))
        && Observation.ofValue(newer, object).kind() == Observation.UNPRINTABLE;
  }

  private Difference inEffects() {
    for (Observer observer : Observer.ALL) {
      Difference difference = observer.compare(older, newer);
      if (difference != null && !difference.isNote()) {
        seenBy = observer;
        return difference;
      }
      if (note == null && difference != null) {
        note = difference;
        notedBy = observer;
      }
    }
    return null;
  }

  private void noteUnsettledRoots() {
    sharedByOne = isThorough ? Sharing.withResult(older) ^ Sharing.withResult(newer) : 0;
    unsettledRoots = sharedByOne == 0 ? 0 : sharedByOne | 1;
    for (int root = 0; root < Math.min(older.roots.length, Scenario.STATICS); root++) {
      int entangled = newlyEntangled(root);
      if (entangled != 0 || (root == 0 ? isResultUnsettled() : isArgumentUnsettled(root))) {
        unsettledRoots |= 1 << root | entangled;
      }
    }
  }

  /** Blame the getter, not the tested method, if the getter throws or the fields are equal. */
  private boolean isGettersOwn(Difference difference) {
    int root = rootOf(difference);
    if (!Probe.ranPublicMark || Probe.ranHiddenMark || root == Scenario.STATICS) {
      return false;
    }
    StateDigest.State was = older.after[root];
    StateDigest.State is = newer.after[root];
    boolean looksAlike = was != null && was.matches(is) && !was.isPartial() && !is.isPartial();
    // What a returned lambda does, to itself or to an argument, is the doing of its maker.
    boolean isMakersOwn = isLambda(older.roots[0]) && older.after[0].isPartial();
    return (looksAlike && newlyEntangled(root) == 0 && sharedByOne == 0 && !isMakersOwn)
        || (!isMakersOwn && difference.older().kind() == Observation.THROWS)
        || (!isMakersOwn && difference.newer().kind() == Observation.THROWS);
  }

  private static boolean isLambda(Object value) {
    return value != null && value.getClass().isHidden();
  }

  /** The roots that the call made a part of this one in one version only: a copy in the other. */
  private int newlyEntangled(int root) {
    return heldByOne(older.after[root], newer.after[root])
        & ~heldByOne(older.before[root], newer.before[root]);
  }

  private static int heldByOne(StateDigest.State was, StateDigest.State is) {
    return was == null || is == null ? 0 : was.heldRoots() ^ is.heldRoots();
  }

  /** Looks at the roots whose bits are set: first at their text, then through the follow-ups. */
  Difference findIn(int roots) {
    Difference difference = null;
    int count = Math.min(older.roots.length, Scenario.STATICS);
    for (int root = 0; root < count && difference == null; root++) {
      difference = (roots >>> root & 1) != 0 ? inRoot(root) : null;
    }
    if (difference == null && isThorough && (roots & 1) != 0 && older.after[0] != null) {
      Getters.Path path = new Getters(older, newer).find(older.roots[0], newer.roots[0]);
      difference = path == null ? null : path.asDifference("value");
    }
    // Using the result may change any argument, so all are looked at after it.
    int followed = (roots & 1) == 0 ? roots : -1;
    for (int i = 0; i < input.followUps().length && difference == null; i++) {
      difference = (followed >>> input.followedRoots()[i] & 1) != 0 ? inFollowUp(i) : null;
    }
    return difference;
  }

  private Difference inRoot(int root) {
    Outcome was = new Outcome(older.roots[root], null, null);
    Difference difference = inValue(was, new Outcome(newer.roots[root], null, null));
    return difference == null ? null : difference.at(false, root);
  }

  private Difference inFollowUp(int index) {
    int saltReads = World.saltReads;
    older.rewindWorld();
    Outcome was = older.guarded(input.followUps()[index]);
    newer.rewindWorld();
    Outcome is = newer.guarded(input.followUps()[index]);
    Difference difference = World.saltReads == saltReads ? inValue(was, is) : null;
    if (difference == null && !Probe.ranPublicMark) {
      difference = ExceptionObserver.between(older, was, newer, is);
    }
    return difference == null ? null : difference.at(true, index);
  }

  private Difference inValue(Outcome ended, Outcome ends) {
    Difference difference = visible(Observation.of(older, ended), Observation.of(newer, ends));
    Object was = ended.returned() ? ended.value() : null;
    Object is = ends.returned() ? ends.value() : null;
    if (difference != null || was == null || is == null) {
      return difference;
    } else if (was.getClass() != is.getClass() && isJdkScalar(was) && isJdkScalar(is)) {
      // An Integer that became a Long prints as it did before.
      return Difference.inCall("class", was.getClass().getName(), is.getClass().getName());
    } else if (was instanceof String text && is instanceof String other) {
      return text.length() == other.length() || Observation.isShowable(text + other)
          ? null
          : inLength(text, other);
    }
    return null;
  }

  /** Texts that are too long to show. */
  private static Difference inLength(String was, String is) {
    return Math.max(was.length(), is.length()) <= Observation.LONGEST_TEXT
        ? null
        : Difference.inCall("value", was.length(), is.length(), "java.lang.String", "length()");
  }

  int rootOf(Difference difference) {
    return difference.isInFollowUp()
        ? input.followedRoots()[difference.index()]
        : difference.index();
  }

  /** The receiver or argument whose state shows the difference, perhaps as the result, or -1. */
  int argumentShowing(Difference difference) {
    boolean isInState = difference.isInFollowUp() || difference.observer().equals("value");
    if (!isInState || input.member() == null || !endedAlike()) {
      return -1;
    }
    int shown = rootOf(difference);
    for (int root = 1; root < older.roots.length && shown != Scenario.STATICS; root++) {
      boolean isIt =
          older.roots[root] == older.roots[shown] && newer.roots[root] == newer.roots[shown];
      if (isIt && older.before[root] != null) {
        return root;
      }
    }
    return -1;
  }

  private static Difference visible(Observation was, Observation is) {
    return was.visiblyDiffersFrom(is)
        ? new Difference(false, 0, "value", List.of(), was, is)
        : null;
  }

  private static boolean areEqualImmutables(Object was, Object is) {
    if (was instanceof Enum || was instanceof Class) {
      return StateDigest.isImmutable(is) && StateDigest.hashOf(was) == StateDigest.hashOf(is);
    }
    return StateDigest.isImmutable(was) && Objects.equals(was, is);
  }

  private boolean isResultUnsettled() {
    StateDigest.State was = older.after[0];
    StateDigest.State is = newer.after[0];
    if (was == null || is == null) {
      return !areEqualImmutables(older.roots[0], newer.roots[0]);
    }
    // A field that one version alone has is the business of constructors and of its readers.
    boolean setsOwnFields = input.member() == null || input.member().isConstructor();
    return was.common() != is.common()
        || was.isOpaque()
        || is.isOpaque()
        || (was.holdsLambda() && !Version.isUnderTest(older.roots[0].getClass()))
        || (setsOwnFields && was.own() != is.own());
  }

  private boolean isArgumentUnsettled(int root) {
    StateDigest.State was = older.after[root];
    StateDigest.State is = newer.after[root];
    if (was == null || is == null) {
      return false;
    }
    boolean untouched = was.matches(older.before[root]) && is.matches(newer.before[root]);
    return !untouched && (!was.matches(is) || was.isOpaque() || is.isOpaque());
  }

  /** An array that is now a copy prints as it did before. */
  private Difference inIdentityOfResult() {
    Object was = older.roots[0];
    Object is = newer.roots[0];
    for (int root = 1; root < older.roots.length && was != null && is != null; root++) {
      boolean wasSame = was == older.roots[root];
      Run giver = wasSame ? older : newer;
      if (wasSame != (is == newer.roots[root])
          && (isFilledContainer(giver.roots[0]) || isFluent(giver, root))) {
        return Difference.inCall("identity", wasSame, !wasSame, root);
      }
    }
    return null;
  }

  /** Whether the call changed the object that it returns, so that callers go on with either. */
  private boolean isFluent(Run run, int root) {
    return (sharedByOne >>> root & 1) != 0
        && run.before[root] != null
        && !run.before[root].matches(run.after[root]);
  }

  private static boolean isJdkScalar(Object value) {
    return !Version.isUnderTest(value.getClass())
        && (value instanceof Number || value instanceof String || value instanceof Character);
  }

  private static boolean isFilledContainer(Object value) {
    boolean isContainer =
        value.getClass().isArray() || value instanceof Collection || value instanceof Map;
    return isContainer && Containers.isChangeable(value);
  }
}
