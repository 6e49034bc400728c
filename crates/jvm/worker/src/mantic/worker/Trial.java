package mantic.worker;

import java.util.Arrays;
import java.util.List;
import mantic.runtime.Lookups;
import mantic.runtime.Probe;
import mantic.runtime.Settings;
import mantic.runtime.World;

/** Runs one scenario on both versions and writes how they compare. */
final class Trial {
  private static final int RETURNED = 0;
  private static final int THREW = 1;
  private static final int UNBUILT = 2;
  private static final int UNOBSERVED = 3;
  private static final int DIFFERENT = 4;
  private static final int UNSTEADY = 5;

  private final Sides allSides;
  private final Scenario input;
  private final long stepLimit;

  /** Null when the search is not to learn from this trial. */
  private final Coverage coverage;

  private List<Run> runs = List.of();
  private int novelty = Coverage.NOTHING_NEW;
  private int path;
  private int[] marks = {};
  private long steps;
  private boolean isBuiltByChance;

  Trial(Sides allSides, Scenario input, long stepLimit, Coverage coverage) {
    this.allSides = allSides;
    this.input = input;
    this.stepLimit = stepLimit;
    this.coverage = coverage;
  }

  private Run run(Side side, int world, boolean digests) {
    boolean learns = coverage != null && world == 0;
    Run run = new Run(side, input, stepLimit, world);
    Probe.start(learns);
    if (run.build()) {
      isBuiltByChance |= World.wasDrawnOn();
      if (learns && coverage.absorb(Coverage.Phase.BUILD)) {
        novelty = Math.max(novelty, Coverage.NEW_WHILE_BUILDING);
      }
      if (digests) {
        run.digestInto(run.before);
      }
      Probe.start(learns);
      run.call();
      if (learns && run.hasEnded() && coverage.absorb(Coverage.Phase.CALL)) {
        novelty = Coverage.NEW_IN_CALL;
      }
      if (learns && areComparable(run, run)) {
        boolean returned = run.outcome.returned() || run.exitStatus != null;
        coverage.credit(returned ? Coverage.IN_CALL_THAT_RETURNED : Coverage.IN_CALL_THAT_THREW);
      }
      if (world == 0 && Probe.markCount > 0) {
        int known = marks.length;
        marks = Arrays.copyOf(marks, known + Probe.markCount);
        System.arraycopy(Probe.marksOfRun, 0, marks, known, Probe.markCount);
      }
      path += world == 0 ? Probe.markPath : 0;
      if (digests) {
        run.digestInto(run.after);
      }
    } else if (learns && coverage.absorb(Coverage.Phase.FAILED_BUILD)) {
      novelty = Math.max(novelty, Coverage.NEW_WHILE_BUILDING);
    }
    Probe.cameCloser = false;
    Probe.start(false);
    steps += run.steps;
    return run;
  }

  /** Classes that neither version can load say nothing about the member. */
  private static boolean areComparable(Run older, Run newer) {
    return older.hasEnded()
        && newer.hasEnded()
        && !(older.outcome.thrown() instanceof LinkageError
            && newer.outcome.thrown() instanceof LinkageError);
  }

  void write(Reply reply) {
    Probe.operandCount = 0;
    Lookups.startInput();
    Side[] sides = allSides.of(input);
    Run older = run(sides[0], 0, true);
    Run newer = older.isBuilt ? run(sides[1], 0, true) : older;
    runs = List.of(older, newer);
    if (!newer.isBuilt || lacksAnswer(newer) || lacksAnswer(older)) {
      writeUnbuilt(reply, lacksAnswer(older) ? older : newer);
    } else if (!areComparable(older, newer)) {
      writeUnobserved(reply, older, newer);
    } else {
      writeComparison(reply, older, newer);
    }
  }

  /** Runs the new side alone, and writes how it ended. */
  void writeAlone(Reply reply) {
    Probe.operandCount = 0;
    Lookups.startInput();
    Run run = run(allSides.of(input)[1], 0, false);
    runs = List.of(run);
    if (!run.isBuilt || lacksAnswer(run)) {
      writeUnbuilt(reply, run);
    } else if (!areComparable(run, run) || run.exitStatus != null) {
      writeUnobserved(reply, run, run);
    } else {
      writeHead(reply, run.outcome.returned() ? RETURNED : THREW).putInt(0).putFlag(true);
      reply.putFlag(false);
    }
  }

  private static boolean lacksAnswer(Run run) {
    return run.outcome != null && run.outcome.thrown() == TestDouble.NO_ANSWER;
  }

  private void writeUnbuilt(Reply reply, Run run) {
    writeHead(reply, UNBUILT).putInt(lacksAnswer(run) ? -1 : run.lastCalled);
    Observation.ofFailure(run.outcome).write(reply);
  }

  private void writeUnobserved(Reply reply, Run older, Run newer) {
    Lookups.takeBack();
    writeHead(reply, UNOBSERVED);
    Observation.of(older, older.outcome).write(reply);
    Observation.of(newer, newer.outcome).write(reply);
  }

  private boolean isThorough() {
    return coverage == null || novelty == Coverage.NEW_IN_CALL || input.followUps().length > 0;
  }

  private void writeComparison(Reply reply, Run older, Run newer) {
    // No branch tells of a text that the JDK accepts at last.
    if (coverage != null && coverage.isNewPath(older.outcome.returned() ? path : -path)) {
      novelty = Coverage.NEW_IN_CALL;
    }
    Comparison comparison = new Comparison(older, newer, isThorough());
    long stepsOfCalls = older.steps + newer.steps;
    Difference difference = comparison.find();
    steps += older.steps + newer.steps - stepsOfCalls;
    if (coverage != null) {
      coverage.credit(Coverage.IN_FOLLOW_UP);
    }
    difference = wasLeftByEarlierCalls(comparison.seenBy, difference) ? null : difference;
    if (difference == null || showsWithoutCall(comparison, difference)) {
      Difference note = path == 0 ? null : noteOf(comparison, difference);
      writeHead(
          reply, older.outcome.thrown() == null || older.exitStatus != null ? RETURNED : THREW);
      reply.putInt(comparison.unsettledRoots).putFlag(comparison.rootsApart() == 0);
      reply.putFlag(note != null);
      if (note != null) {
        reply.putText(note.observer()).putText(note.details().get(0));
      }
      return;
    }
    Comparison again = inAnotherWorld();
    boolean isSteady = again != null && difference.isSameAs(again.find());
    comparison.write(difference, writeHead(reply, isSteady ? DIFFERENT : UNSTEADY));
  }

  /** A difference that no witness shows. It must come again, or it was a first use's doing. */
  private Difference noteOf(Comparison comparison, Difference masked) {
    if (masked != null) {
      return Difference.note("masked", "");
    } else if (comparison.note == null) {
      boolean isReworded = isThorough() && ExceptionObserver.isReworded(runs.get(0), runs.get(1));
      return isReworded ? Difference.note("message", "") : null;
    } else if (comparison.note.observer().equals("substitution")) {
      return comparison.note;
    } else if (wasLeftByEarlierCalls(comparison.notedBy, comparison.note)) {
      return null;
    }
    Comparison again = comparison.rootsApart() == 0 ? inAnotherWorld() : null;
    return again != null && again.find() == null && comparison.note.isSameAs(again.note)
        ? comparison.note
        : null;
  }

  /** Whether a stream, a file or an answer differs in that very way without the call. */
  private boolean wasLeftByEarlierCalls(Observer observer, Difference difference) {
    if (observer == null || !observer.looksAtState() || difference == null) {
      return false;
    }
    Side[] sides = allSides.of(input);
    Run older = new Run(sides[0], input, stepLimit, 0);
    boolean isBuilt = older.stopShortOfCall();
    Run newer = new Run(sides[1], input, stepLimit, 0);
    return isBuilt
        && newer.stopShortOfCall()
        && difference.isSameAs(observer.compare(older, newer));
  }

  /** Whether an argument or static state, looked at in the same way, differs without the call. */
  private boolean showsWithoutCall(Comparison comparison, Difference difference) {
    boolean isStatic = comparison.rootOf(difference) == Scenario.STATICS && input.startsFresh();
    int root = comparison.argumentShowing(difference);
    if (root < 0 && !isStatic) {
      return false;
    }
    Side[] sides = allSides.of(input);
    Run older = new Run(sides[0], input, stepLimit, 0);
    boolean isBuilt = older.build();
    Run newer = new Run(sides[1], input, stepLimit, 0);
    if (!isBuilt || !newer.build()) {
      return false;
    }
    int roots = isStatic ? 1 << Scenario.STATICS : comparison.unsettledRoots | 1 << root;
    if (comparison.rootOf(difference) == 0) {
      older.roots[0] = older.roots[root];
      newer.roots[0] = newer.roots[root];
      older.digestInto(older.after);
    } else {
      roots &= ~1;
    }
    return new Comparison(older, newer, true).findIn(roots) != null;
  }

  /** Null if the versions cannot be compared there. */
  private Comparison inAnotherWorld() {
    Side[] sides = allSides.of(input);
    Run older = run(sides[0], 1, true);
    Run newer = run(sides[1], 1, true);
    return areComparable(older, newer) ? new Comparison(older, newer, isThorough()) : null;
  }

  private Reply writeHead(Reply reply, int status) {
    reply.putByte(status).putByte(novelty).putFlag(isBuiltByChance).putInt(path);
    reply.putInt((int) Math.min(steps, Integer.MAX_VALUE));
    if (novelty != Coverage.NOTHING_NEW) {
      Coverage.writeOperands(reply);
    }
    boolean tellsMarks = novelty != Coverage.NOTHING_NEW || status == DIFFERENT;
    reply.putInt(tellsMarks ? marks.length : 0);
    for (int i = 0; tellsMarks && i < marks.length; i++) {
      reply.putInt(marks[i]);
    }
    reply.putTexts(coverage == null ? List.of() : Settings.takeNews());
    boolean hasQuestions =
        !runs.get(0).interactions.isEmpty() || !runs.get(runs.size() - 1).interactions.isEmpty();
    boolean hasNews = hasQuestions && coverage != null && Questions.haveNews(runs);
    if (hasQuestions && (hasNews || novelty != Coverage.NOTHING_NEW || status >= UNBUILT)) {
      Questions.write(reply, runs);
    }
    return reply.putFlag(false);
  }
}
