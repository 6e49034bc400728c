package mantic.worker;

import mantic.runtime.Probe;
import mantic.runtime.World;

/** Runs one case on both versions and writes how they compare. */
final class Trial {
  private static final int RETURNED = 0;
  private static final int THREW = 1;
  private static final int UNBUILT = 2;
  private static final int UNOBSERVED = 3;
  private static final int DIFFERENT = 4;
  private static final int UNSTEADY = 5;

  private final Side[] sides;
  private final Scenario input;
  private final long stepLimit;

  /** Null when the search is not to learn from this trial. */
  private final Coverage coverage;

  private int novelty = Coverage.NOTHING_NEW;
  private int path;
  private long steps;
  private boolean isBuiltByChance;

  Trial(Side[] sides, Scenario input, long stepLimit, Coverage coverage) {
    this.sides = sides;
    this.input = input;
    this.stepLimit = stepLimit;
    this.coverage = coverage;
  }

  private Run run(Side side, int world) {
    return run(side, world, true);
  }

  private Run run(Side side, int world, boolean digests) {
    boolean learns = coverage != null && world == 0;
    Run run = new Run(side, input, stepLimit, world);
    Probe.start(learns);
    if (run.build()) {
      isBuiltByChance |= World.wasDrawnOn();
      if (learns && coverage.absorb(false)) {
        novelty = Math.max(novelty, Coverage.NEW_WHILE_BUILDING);
      }
      if (digests) {
        run.digestInto(run.before);
      }
      Probe.start(learns);
      run.call();
      if (learns && run.outcome.stop() == null && coverage.absorb(true)) {
        novelty = Coverage.NEW_IN_CALL;
      }
      if (learns && areComparable(run, run)) {
        boolean returned = run.outcome.returned();
        coverage.credit(returned ? Coverage.IN_CALL_THAT_RETURNED : Coverage.IN_CALL_THAT_THREW);
      }
      path += world == 0 ? Probe.markPath : 0;
      if (digests) {
        run.digestInto(run.after);
      }
    }
    Probe.cameCloser = false;
    Probe.start(false);
    steps += run.steps;
    return run;
  }

  private static boolean isObserved(Run run) {
    return run.isBuilt && run.outcome.isObserved();
  }

  /** Classes that neither version can load say nothing about the member. */
  private static boolean areComparable(Run older, Run newer) {
    return isObserved(older)
        && isObserved(newer)
        && !(older.outcome.thrown() instanceof LinkageError
            && newer.outcome.thrown() instanceof LinkageError);
  }

  void write(Reply reply) {
    Probe.operandCount = 0;
    Run older = run(sides[0], 0);
    Run newer = older.isBuilt ? run(sides[1], 0) : older;
    if (!newer.isBuilt) {
      writeUnbuilt(reply, newer);
    } else if (!areComparable(older, newer)) {
      writeUnobserved(reply, older, newer);
    } else {
      writeComparison(reply, older, newer);
    }
  }

  /** Runs the new side alone, and writes how it ended. */
  void writeAlone(Reply reply) {
    Probe.operandCount = 0;
    Run run = run(sides[1], 0, false);
    if (!run.isBuilt) {
      writeUnbuilt(reply, run);
    } else if (!areComparable(run, run)) {
      writeUnobserved(reply, run, run);
    } else {
      writeHead(reply, run.outcome.returned() ? RETURNED : THREW).putInt(0).putFlag(true);
      writeUnshown(reply, null);
    }
  }

  private void writeUnbuilt(Reply reply, Run run) {
    writeHead(reply, UNBUILT).putInt(run.lastCalled);
    Observation.ofFailure(run.outcome).write(reply);
  }

  private void writeUnobserved(Reply reply, Run older, Run newer) {
    writeHead(reply, UNOBSERVED);
    Observation.of(older, older.outcome).write(reply);
    Observation.of(newer, newer.outcome).write(reply);
  }

  private void writeComparison(Reply reply, Run older, Run newer) {
    if (coverage != null && coverage.isNewPath(path)) {
      novelty = Coverage.NEW_IN_CALL;
    }
    Comparison comparison = new Comparison(input, older, newer, 0);
    long stepsOfCalls = older.steps + newer.steps;
    Comparison.Difference difference = comparison.find();
    steps += older.steps + newer.steps - stepsOfCalls;
    if (coverage != null) {
      coverage.credit(Coverage.IN_FOLLOW_UP);
    }
    if (difference == null || showsWithoutCall(comparison, difference)) {
      SideEffects.Kind unshown = path == 0 ? null : unshown(comparison, older, newer);
      unshown =
          unshown == null && path != 0 && difference != null ? SideEffects.Kind.MASKED : unshown;
      writeHead(reply, older.outcome.returned() ? RETURNED : THREW);
      reply.putInt(comparison.unsettledRoots).putFlag(comparison.rootsApart() == 0);
      writeUnshown(reply, unshown);
    } else if (!difference.isSameAs(inAnotherWorld())) {
      writeHead(reply, UNSTEADY);
    } else {
      boolean isAfterThrow = !older.outcome.returned() && comparison.endedAlike();
      difference.write(writeHead(reply, DIFFERENT), comparison.rootsApart(), isAfterThrow);
    }
  }

  private static void writeUnshown(Reply reply, SideEffects.Kind kind) {
    reply.putByte(kind == null ? 0 : 1 + kind.ordinal());
  }

  /** A difference that no witness shows. It must come again, or it was a first use's doing. */
  private SideEffects.Kind unshown(Comparison comparison, Run older, Run newer) {
    if (comparison.rootsApart() != 0) {
      return null;
    } else if (comparison.followUpThrowsOtherwise && !Probe.ranPublicMark) {
      return SideEffects.Kind.EXCEPTION;
    }
    SideEffects.Kind kind = sideEffect(older, newer);
    if (kind == null) {
      return null;
    }
    Run olderAgain = run(sides[0], 1);
    Run newerAgain = run(sides[1], 1);
    boolean endAlike =
        areComparable(olderAgain, newerAgain)
            && new Comparison(input, olderAgain, newerAgain, 1).endedAlike();
    return endAlike && sideEffect(olderAgain, newerAgain) == kind ? kind : null;
  }

  private SideEffects.Kind sideEffect(Run older, Run newer) {
    SideEffects.Kind kind = SideEffects.between(older, newer);
    // What is shared depends on the way through the code, and is too costly to ask of every call.
    boolean isWorthAsking = coverage == null || novelty == Coverage.NEW_IN_CALL;
    if (kind == null
        && isWorthAsking
        && SideEffects.sharedWithResult(older) != SideEffects.sharedWithResult(newer)) {
      return SideEffects.Kind.SHARING;
    }
    return kind;
  }

  /** Whether an argument, looked at in the same way, differs even if the call is never made. */
  private boolean showsWithoutCall(Comparison comparison, Comparison.Difference difference) {
    int root = comparison.argumentShowing(difference);
    if (root < 0) {
      return false;
    }
    Run older = new Run(sides[0], input, stepLimit, 0);
    boolean isBuilt = older.build();
    Run newer = new Run(sides[1], input, stepLimit, 0);
    if (!isBuilt || !newer.build()) {
      return false;
    }
    int roots = comparison.unsettledRoots;
    if (comparison.rootOf(difference) == 0) {
      older.roots[0] = older.roots[root];
      newer.roots[0] = newer.roots[root];
    } else {
      roots &= ~1;
    }
    return new Comparison(input, older, newer, 0).findIn(roots) != null;
  }

  private Comparison.Difference inAnotherWorld() {
    Run older = run(sides[0], 1);
    Run newer = run(sides[1], 1);
    return areComparable(older, newer) ? new Comparison(input, older, newer, 1).find() : null;
  }

  private Reply writeHead(Reply reply, int status) {
    reply.putByte(status).putByte(novelty).putFlag(isBuiltByChance).putInt(path);
    reply.putInt((int) Math.min(steps, Integer.MAX_VALUE));
    if (novelty != Coverage.NOTHING_NEW) {
      Coverage.writeOperands(reply);
    }
    return reply;
  }
}
