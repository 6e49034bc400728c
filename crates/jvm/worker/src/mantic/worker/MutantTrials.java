package mantic.worker;

import java.util.ArrayList;
import java.util.List;
import mantic.runtime.Mutants;
import mantic.runtime.Stop;

/** Runs cases under the mutants that they infect, and writes what each of those does. */
final class MutantTrials {
  private static final int REACHED = 0;
  private static final int INFECTED = 1;
  private static final int STOPPED = 2;
  private static final int CHANGED = 3;

  /** A mutant may take this many times the steps of the original before it counts as endless. */
  private static final int PATIENCE = 10;

  /** And this many the first time: about ten milliseconds. */
  private static final long STEPS_OF_SLOW_MUTANT = 1_000_000;

  /** What things cost besides their counted steps. */
  private static final long WORK_OF_RUN = 500;

  private static final long WORK_OF_TERM = 100;
  private static final long WORK_OF_LOADER = 2_000_000;
  private static final long WORK_OF_WAIT = 15_000_000;

  /** A mutant, its twin in the other version or {@link Mutants#NONE}, and the effects to report. */
  private static final class Target {
    int mutant;
    int twin;
    int effectsLeft;
    boolean mayBeSlow;
    boolean mayBeMasked;
  }

  private final Reply reply;
  private final long stepLimit;
  private final long workLimit;
  private final MutatedSide side;
  private final MutatedSide otherSide;

  /** Whether to look for what a caller could see of each change. */
  private final boolean looks;

  private final boolean isThroughout;
  private final Recorder recorder;
  private final int termCount;
  private final List<Target> targets = new ArrayList<>();
  private long work;

  /** False once the plain loader was seen to differ from a fresh one, as its statics may. */
  private boolean isPlainComparable = true;

  private Scenario input;
  private long expected;
  private long originalSteps;
  private long mutantStepLimit;
  private boolean isOriginalRecorded;

  /** The present mutant runs only once for each loader, as in code that fills a static cache. */
  private boolean isMasked;

  MutantTrials(Side[] sides, Request request, List<Symbol> symbols, Reply reply) {
    this.reply = reply;
    stepLimit = request.getLong();
    workLimit = request.getLong();
    side = sides[1].mutated();
    otherSide = sides[0] == null ? null : sides[0].mutated();
    looks = request.getFlag();
    isThroughout = request.getFlag();
    recorder = new Recorder(reply, request, symbols, false);
    termCount = recorder.termCount();
    readTargets(sides, request);
  }

  private void readTargets(Side[] sides, Request request) {
    List<MutatedClass> classes = MutatedClass.readPlan(sides, request);
    for (int left = request.getInt(); left > 0; left--) {
      Target target = new Target();
      target.mutant = classes.get(request.getInt()).first + request.getInt();
      target.twin =
          request.getFlag() ? classes.get(request.getInt()).first + request.getInt() : Mutants.NONE;
      target.effectsLeft = request.getInt();
      target.mayBeSlow = request.getFlag();
      target.mayBeMasked = request.getFlag();
      targets.add(target);
    }
  }

  /** Writes the effect of each mutant that the case reaches, and then the work that it took. */
  void write(Scenario next) {
    long workBefore = work;
    input = next;
    isOriginalRecorded = false;
    if (work < workLimit && trace()) {
      for (int i = 0; i < targets.size() && work < workLimit; i++) {
        Target target = targets.get(i);
        if (target.effectsLeft > 0 && Mutants.wasReached(target.mutant)) {
          reply.putInt(i);
          writeEffect(target);
        }
      }
    }
    reply.putInt(-1).putLong(work - workBefore);
  }

  /** Finds the mutants that the case reaches. False if it gives no outcome, or no steady one. */
  private boolean trace() {
    Run traced = traceOnce();
    if (side.mayBeSpoilt && isPlainComparable && expected != plainFingerprint(side)) {
      long before = expected;
      discard(side);
      traced = traceOnce();
      isPlainComparable = expected != before;
    }
    originalSteps = traced.steps;
    return traced.isBuilt && traced.outcome.isObserved() && isUnspoilt();
  }

  private Run traceOnce() {
    Mutants.startTrace();
    Run traced = run(side.current(), Mutants.TRACE);
    expected = Fingerprint.of(traced);
    return traced;
  }

  private long plainFingerprint(MutatedSide of) {
    return Fingerprint.of(run(of.plain, Mutants.NONE));
  }

  private boolean isUnspoilt() {
    return Fingerprint.of(run(side.current(), Mutants.NONE)) == expected;
  }

  private void discard(MutatedSide spoilt) {
    spoilt.discard();
    work += WORK_OF_LOADER;
  }

  private Run start(Side on, int mutant) {
    Run run = new Run(on, input, mutant > 0 ? mutantStepLimit : stepLimit, 0);
    run.mutant = mutant;
    run.isMutatedThroughout = isThroughout;
    return run;
  }

  private Run run(Side on, int mutant) {
    Run run = start(on, mutant);
    if (run.build()) {
      if (looks) {
        run.digestInto(run.before);
      }
      run.call();
    }
    boolean hasWaited = run.outcome != null && run.outcome.stop() == Stop.BLOCKED;
    work += WORK_OF_RUN + run.steps + (hasWaited ? WORK_OF_WAIT : 0);
    return run;
  }

  private void prepareForMutant(MutatedSide on) {
    if (isMasked) {
      discard(on);
    }
    on.mayBeSpoilt = true;
    Mutants.hasRun = false;
  }

  private Run runMutant(MutatedSide on, int mutant) {
    prepareForMutant(on);
    return run(on.current(), mutant);
  }

  private void record(int mutant) {
    if (mutant != Mutants.NONE) {
      prepareForMutant(side);
    }
    Run run = start(side.current(), mutant);
    recorder.record(run);
    work += WORK_OF_RUN + termCount * WORK_OF_TERM + run.steps;
  }

  private void writeEffect(Target target) {
    if (!Mutants.wasInfected(target.mutant)) {
      reply.putByte(REACHED);
      return;
    }
    Run mutated = runPatiently(target);
    boolean differs = Fingerprint.of(mutated) != expected;
    // Static state is spoilt, by this mutant or by an earlier one: only a fresh start tells which.
    boolean spoils = differs ? !isUnspoilt() : target.mayBeMasked && !Mutants.hasRun;
    if (spoils) {
      discard(side);
      differs = isUnspoilt();
      mutated = runMutant(side, target.mutant);
      isMasked = target.mayBeMasked && !Mutants.hasRun;
      mutated = isMasked ? runMutant(side, target.mutant) : mutated;
      differs &= Fingerprint.of(mutated) != expected;
      discard(side);
    }
    if (!differs || !mutated.isBuilt || mutated.outcome.thrown() == TestDouble.NO_ANSWER) {
      target.mayBeMasked &= !isMasked;
      reply.putByte(INFECTED);
      return;
    }
    boolean isSlow = mutantStepLimit > usualStepLimit();
    // To reload or to wait for one mutant again and again would take all the work that there is.
    target.effectsLeft = spoils || isSlow ? 0 : target.effectsLeft - 1;
    if (mutated.outcome.stop() != null) {
      reply.putByte(STOPPED);
      Observation.stopped(mutated.outcome.stop()).write(reply);
      recordOriginal();
    } else {
      writeChange(target, mutated);
    }
    reply.putFlag(target.twin != Mutants.NONE && differsFromTwin(target));
    if (spoils) {
      discard(side);
    }
  }

  private long usualStepLimit() {
    return Math.max(stepLimit, PATIENCE * originalSteps);
  }

  /** The first run of a mutant on a case, which settles the step limit of its others. */
  private Run runPatiently(Target target) {
    isMasked = false;
    mutantStepLimit = usualStepLimit();
    Run mutated = runMutant(side, target.mutant);
    if (target.mayBeSlow && mutated.isBuilt && ranOutOfSteps(mutated)) {
      mutantStepLimit += STEPS_OF_SLOW_MUTANT;
      mutated = runMutant(side, target.mutant);
      if (ranOutOfSteps(mutated)) {
        target.mayBeSlow = false;
        mutantStepLimit = usualStepLimit();
      }
    }
    return mutated;
  }

  /** An allocation is counted in steps too. */
  private static boolean ranOutOfSteps(Run run) {
    return run.outcome.stop() == Stop.STEPS || run.outcome.stop() == Stop.HEAP;
  }

  private void writeChange(Target target, Run mutated) {
    reply.putByte(CHANGED);
    Run original = looks ? digested(run(side.current(), Mutants.NONE)) : null;
    Comparison comparison = looks ? new Comparison(original, mutated, true) : null;
    Difference difference = looks && original.isBuilt ? comparison.find() : null;
    reply.putFlag(difference != null);
    if (difference != null) {
      comparison.write(difference, reply);
    }
    recordOriginal();
    record(target.mutant);
  }

  private void recordOriginal() {
    if (!isOriginalRecorded) {
      isOriginalRecorded = true;
      record(Mutants.NONE);
    }
  }

  private static Run digested(Run run) {
    if (run.isBuilt) {
      run.digestInto(run.after);
    }
    return run;
  }

  /** Whether a caller could tell the two versions apart if both had the mutant. */
  private boolean differsFromTwin(Target target) {
    if (otherSide.mayBeSpoilt
        && isPlainComparable
        && Fingerprint.of(run(otherSide.current(), Mutants.NONE)) != plainFingerprint(otherSide)) {
      discard(otherSide);
    }
    Run twin = digested(runMutant(otherSide, target.twin));
    Run mutated = digested(runMutant(side, target.mutant));
    if (!twin.isBuilt || !mutated.isBuilt) {
      return false;
    } else if (!twin.outcome.isObserved() || !mutated.outcome.isObserved()) {
      return twin.outcome.isObserved() != mutated.outcome.isObserved();
    }
    return new Comparison(twin, mutated, true).find() != null;
  }
}
