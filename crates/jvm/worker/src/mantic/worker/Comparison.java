package mantic.worker;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import mantic.runtime.Probe;
import mantic.runtime.World;

/** Looks for the first thing that a caller could see to differ between two finished runs. */
final class Comparison {
  /** Where the difference shows: in a root itself, a follow-up, or what the result is. */
  static final int ROOT = 0;

  static final int FOLLOW_UP = 1;
  static final int RESULT_CLASS = 2;
  static final int RESULT_IS_ROOT = 3;

  record Difference(int place, int index, Observation older, Observation newer) {
    boolean isSameAs(Difference other) {
      return other != null
          && place == other.place
          && index == other.index
          && older.isSameAs(other.older)
          && newer.isSameAs(other.newer);
    }

    void write(Reply reply, int rootsApart, boolean isAfterThrow) {
      reply.putByte(place).putByte(index).putInt(rootsApart).putFlag(isAfterThrow);
      older.write(reply);
      newer.write(reply);
    }
  }

  private final Scenario input;
  private final Run older;
  private final Run newer;
  private final int world;

  /** One bit for each root whose private state the call left different. */
  int unsettledRoots;

  /** As the {@code join} of a future does that failed for another cause. */
  boolean followUpThrowsOtherwise;

  /** How the last follow-up ended. */
  private Outcome followed;

  Comparison(Scenario input, Run older, Run newer, int world) {
    this.input = input;
    this.older = older;
    this.newer = newer;
    this.world = world;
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

  Difference find() {
    if (!endedAlike()) {
      return visible(
          ROOT, 0, Observation.of(older, older.outcome), Observation.of(newer, newer.outcome));
    }
    if (older.earlierExperience == newer.earlierExperience
        && older.experienceOfStandIns() != newer.experienceOfStandIns()) {
      return new Difference(ROOT, 0, text("tells a stand-in one thing"), text("another"));
    }
    for (int root = 0; root < Math.min(older.roots.length, Scenario.STATICS); root++) {
      int entangled = newlyEntangled(root);
      if (entangled != 0 || (root == 0 ? isResultUnsettled() : isArgumentUnsettled(root))) {
        unsettledRoots |= 1 << root | entangled;
      }
    }
    Probe.start(false);
    Difference difference = findIn(unsettledRoots | 1 << Scenario.STATICS);
    return difference == null || isObserversOwn(difference) ? inKindOfResult() : difference;
  }

  /**
   * Looking at a root may itself run changed code, which has its own verdict if its class is
   * public. It is to blame if it throws, or if the root's fields give no reason for a difference.
   */
  private boolean isObserversOwn(Difference difference) {
    int root = rootOf(difference);
    if (!Probe.ranPublicMark || Probe.ranHiddenMark || root == Scenario.STATICS) {
      return false;
    }
    StateDigest.State was = older.after[root];
    StateDigest.State is = newer.after[root];
    boolean looksAlike = was != null && was.matches(is) && !was.isPartial() && !is.isPartial();
    return (looksAlike && newlyEntangled(root) == 0)
        || difference.older().kind() == Observation.THROWS
        || difference.newer().kind() == Observation.THROWS;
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
      if ((roots >>> root & 1) != 0) {
        Observation was = Observation.ofValue(older, older.roots[root]);
        difference = visible(ROOT, root, was, Observation.ofValue(newer, newer.roots[root]));
      }
    }
    for (int i = 0; i < input.followUps().length && difference == null; i++) {
      if ((roots >>> input.followedRoots()[i] & 1) != 0) {
        Observation was = follow(older, i);
        Outcome olderOutcome = followed;
        difference = visible(FOLLOW_UP, i, was, follow(newer, i));
        followUpThrowsOtherwise |= SideEffects.throwOtherwise(older, olderOutcome, newer, followed);
      }
    }
    return difference;
  }

  int rootOf(Difference difference) {
    return difference.place() == FOLLOW_UP
        ? input.followedRoots()[difference.index()]
        : difference.index();
  }

  /** The receiver or argument whose state shows the difference, perhaps as the result, or -1. */
  int argumentShowing(Difference difference) {
    if (difference.place() > FOLLOW_UP || input.member() == null) {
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

  private Observation follow(Run run, int index) {
    World.enter(world);
    int saltReads = World.saltReads;
    followed = run.guarded(input.followUps()[index]);
    return World.saltReads == saltReads
        ? Observation.of(run, followed)
        : new Observation(Observation.MISFIT, "");
  }

  private static Difference visible(int place, int index, Observation was, Observation is) {
    return was.visiblyDiffersFrom(is) ? new Difference(place, index, was, is) : null;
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

  /** An Integer that became a Long, or an array that is now a copy, prints as it did before. */
  private Difference inKindOfResult() {
    Object was = older.roots[0];
    Object is = newer.roots[0];
    if (was == null || is == null) {
      return null;
    }
    if (was.getClass() != is.getClass() && isJdkScalar(was) && isJdkScalar(is)) {
      return visible(
          RESULT_CLASS, 0, text(was.getClass().getName()), text(is.getClass().getName()));
    }
    for (int root = 1; root < older.roots.length; root++) {
      boolean wasSame = was == older.roots[root];
      if (wasSame != (is == newer.roots[root]) && isFilledContainer(wasSame ? was : is)) {
        return new Difference(RESULT_IS_ROOT, root, text("" + wasSame), text("" + !wasSame));
      }
    }
    return null;
  }

  private static Observation text(String text) {
    return new Observation(Observation.VALUE, text);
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
