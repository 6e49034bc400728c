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
  private final Case input;
  private final long stepLimit;

  /** Null when the search is not to learn from this trial. */
  private final Coverage coverage;

  private int novelty = Coverage.NOTHING_NEW;
  private int path;
  private long steps;
  private boolean isBuiltByChance;

  Trial(Side[] sides, Case input, long stepLimit, Coverage coverage) {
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
    }
  }

  private void writeUnbuilt(Reply reply, Run run) {
    writeHead(reply, UNBUILT).putInt(run.lastCalled);
    Sight.ofFailure(run.outcome).write(reply);
  }

  private void writeUnobserved(Reply reply, Run older, Run newer) {
    writeHead(reply, UNOBSERVED);
    Sight.of(older, older.outcome).write(reply);
    Sight.of(newer, newer.outcome).write(reply);
  }

  private void writeComparison(Reply reply, Run older, Run newer) {
    if (coverage != null && coverage.isNewPath(path)) {
      novelty = Coverage.NEW_IN_CALL;
    }
    Comparison comparison = new Comparison(input, older, newer, 0);
    long stepsOfCalls = older.steps + newer.steps;
    Comparison.Difference difference = comparison.find();
    steps += older.steps + newer.steps - stepsOfCalls;
    if (difference == null || showsWithoutCall(comparison, difference)) {
      writeHead(reply, older.outcome.returned() ? RETURNED : THREW);
      reply.putInt(comparison.unsettledRoots).putFlag(comparison.rootsApart() == 0);
    } else if (!difference.isSameAs(inAnotherWorld())) {
      writeHead(reply, UNSTEADY);
    } else {
      boolean isAfterThrow = !older.outcome.returned() && comparison.endedAlike();
      difference.write(writeHead(reply, DIFFERENT), comparison.rootsApart(), isAfterThrow);
    }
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
