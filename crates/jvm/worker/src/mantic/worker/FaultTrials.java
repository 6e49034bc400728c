package mantic.worker;

import java.util.List;
import java.util.Set;
import mantic.runtime.Mutants;
import mantic.runtime.Stop;

/**
 * Runs cases with faults planted in one version's changed code, to see which faults they notice.
 */
final class FaultTrials {
  /** How far a case takes a fault, in the order of {@code jvm::Exposure}. */
  private static final int REACHED = 1;

  private static final int INFECTED = 2;
  private static final int NOTICED = 3;

  /** The observation of a call that could not be made. */
  private static final long NOTHING = 0;

  private static final long STOPPED = 1;

  /** What things cost besides their counted steps. */
  private static final long WORK_OF_RUN = 500;

  private static final long WORK_OF_LOADER = 2_000_000;
  private static final long WORK_OF_WAIT = 15_000_000;

  private final long stepLimit;
  private final long workLimit;
  private final MutatedSide side;

  /** The versions left equal private state in every call, so that state was as good as compared. */
  private final boolean seesPrivateState;

  private final int[] faults;

  /** For each fault, the exposure that is wanted, and the furthest so far. */
  private final int[] wanted;

  private final int[] exposures;
  private long work;

  /** What the latest run asked of doubles. */
  private Set<Long> queries = Set.of();

  FaultTrials(Side[] sides, Request request) {
    stepLimit = request.getLong();
    workLimit = request.getLong();
    side = sides[request.getByte()].mutated();
    seesPrivateState = request.getFlag();
    List<MutatedClass> classes = MutatedClass.readPlan(sides, request);
    faults = new int[request.getInt()];
    wanted = new int[faults.length];
    exposures = new int[faults.length];
    for (int i = 0; i < faults.length; i++) {
      faults[i] = classes.get(request.getInt()).first + request.getInt();
      wanted[i] = request.getByte();
    }
  }

  /** Writes each fault that the case takes further than those before it, and then its work. */
  void expose(Scenario input, Reply reply) {
    long workBefore = work;
    Mutants.startTrace();
    long expected = work < workLimit ? observe(input, Mutants.TRACE) : NOTHING;
    Set<Long> asked = queries;
    for (int i = 0; i < faults.length && expected != NOTHING && expected != STOPPED; i++) {
      int exposure = Mutants.wasInfected(faults[i]) ? INFECTED : 0;
      exposure = Math.max(exposure, Mutants.wasReached(faults[i]) ? REACHED : 0);
      if (exposure == INFECTED && wanted[i] == NOTICED && exposures[i] < NOTICED) {
        exposure =
            work < workLimit && isNoticed(input, faults[i], expected, asked) ? NOTICED : exposure;
      }
      if (exposure > exposures[i]) {
        exposures[i] = exposure;
        reply.putInt(i).putByte(exposure);
      }
    }
    reply.putInt(-1).putLong(work - workBefore);
  }

  private boolean isNoticed(Scenario input, int fault, long expected, Set<Long> asked) {
    side.mayBeSpoilt = true;
    if (observe(input, fault) == expected && !asksOtherwise(asked)) {
      return false;
    } else if (observe(input, Mutants.NONE) == expected && !asksOtherwise(asked)) {
      return true;
    }
    // It was static state that made the difference, so there is no telling whose doing it is.
    side.discard();
    work += WORK_OF_LOADER;
    return false;
  }

  private boolean asksOtherwise(Set<Long> asked) {
    return !queries.containsAll(asked) && !asked.containsAll(queries);
  }

  /**
   * For code that runs once, as an initialiser does: starts on fresh classes, with the one fault,
   * if there is any, active until {@link #endFreshStart}.
   */
  void startFresh() {
    side.discard();
    Mutants.lasting = faults.length == 0 ? Mutants.NONE : faults[0];
  }

  void writeObservation(Scenario input, Reply reply) {
    reply.putLong(work < workLimit ? observe(input, Mutants.lasting) : NOTHING);
  }

  void endFreshStart() {
    Mutants.lasting = Mutants.NONE;
    Mutants.active = Mutants.NONE;
    side.discard();
  }

  /** A hash of all that a comparison of the versions would look at. */
  private long observe(Scenario input, int fault) {
    Run run = new Run(side.current(), input, stepLimit, 0);
    run.mutant = fault;
    Mutants.active = Mutants.lasting;
    long hash = NOTHING;
    if (run.build()) {
      run.call();
      queries = InteractionObserver.queries(run);
      // What the call returned may run changed code when it is used, as an iterator does.
      Mutants.active = fault;
      hash = run.outcome.stop() != null && run.exitStatus == null ? STOPPED : hashOf(run, input);
      work += run.outcome.stop() == Stop.BLOCKED ? WORK_OF_WAIT : 0;
    }
    Mutants.active = Mutants.NONE;
    work += WORK_OF_RUN + run.steps;
    return hash;
  }

  private long hashOf(Run run, Scenario input) {
    Throwable thrown = run.outcome.thrown();
    if (thrown == TestDouble.NO_ANSWER && run.mutant > 0) {
      // The fault made it ask a double something new.
      return STOPPED;
    } else if (!run.hasEnded() || thrown instanceof LinkageError) {
      return NOTHING;
    }
    long hash = seesPrivateState ? Fingerprint.of(run) : 0;
    hash = hash * 31 + Observer.hashOfAll(run);
    hash = mix(hash, Observation.of(run, run.outcome));
    if ((thrown == null ? run.outcome.value() : thrown) instanceof Throwable exception) {
      // A fault that ends up in the message shows that the line serves only that.
      hash = mix(hash, Observation.of(run, run.guarded(same -> exception.getMessage())));
    }
    for (int root = 1; root < run.roots.length; root++) {
      boolean canChange = !StateDigest.isImmutable(run.roots[root]);
      hash = canChange ? mix(hash, Observation.ofValue(run, run.roots[root])) : hash;
    }
    for (Node followUp : input.followUps()) {
      run.rewindWorld();
      hash = mix(hash, Observation.of(run, run.guarded(followUp)));
    }
    return hash << 2 | 2;
  }

  private static long mix(long hash, Observation observation) {
    return (hash * 31 + observation.kind()) * 0x9E3779B97F4A7C15L + observation.text().hashCode();
  }
}
