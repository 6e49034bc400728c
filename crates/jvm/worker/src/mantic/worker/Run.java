package mantic.worker;

import java.util.ArrayList;
import java.util.List;
import mantic.runtime.Guard;
import mantic.runtime.Mutants;
import mantic.runtime.Output;
import mantic.runtime.World;

/** One case on one version. Every entry into the code under test goes through here. */
final class Run {
  final Side side;
  private final Scenario input;
  private final long stepLimit;

  /** The result, then the receiver and the arguments. */
  final Object[] roots;

  /** The state of each root before and after the call; null where it has none that can change. */
  final StateDigest.State[] before;

  final StateDigest.State[] after;
  final List<StandIn> standIns = new ArrayList<>();
  final SideEffects effects = new SideEffects();

  /** How many lambdas were made for it, and whether the member itself is running. */
  int lambdas;

  boolean isInCall;
  long earlierExperience;
  Object[] locals;
  Object[] shared;
  int lastCalled = -1;
  long steps;
  boolean isBuilt;
  Outcome outcome;

  /** It is active during the call alone, so that inputs and terms mean what they do without it. */
  int mutant = Mutants.NONE;

  Run(Side side, Scenario input, long stepLimit, int world) {
    this.side = side;
    this.input = input;
    this.stepLimit = stepLimit;
    roots = new Object[1 + input.arguments().length];
    before = new StateDigest.State[roots.length];
    after = new StateDigest.State[roots.length];
    locals = roots;
    World.enter(world);
  }

  Object evaluateWith(Object[] inner, Node node) throws Throwable {
    Object[] outer = locals;
    locals = inner;
    try {
      return node.evaluate(this);
    } finally {
      locals = outer;
    }
  }

  private void begin() {
    Watchdog.progress(side.index);
    Thread.currentThread().setContextClassLoader(side.loader);
    Guard.begin(stepLimit);
  }

  Outcome guarded(Node node) {
    begin();
    try {
      return Outcome.returning(node.evaluate(this));
    } catch (Throwable thrown) {
      return Outcome.throwing(thrown);
    } finally {
      effects.isInterrupted |= isInCall && Thread.currentThread().isInterrupted();
      steps += Guard.end();
    }
  }

  /** Builds the receiver and the arguments. If that fails, the outcome says how. */
  boolean build() {
    for (int i = 1; i < roots.length; i++) {
      if (input.arguments()[i - 1] instanceof Node.Literal literal) {
        roots[i] = literal.value();
        continue;
      }
      outcome = guarded(input.arguments()[i - 1]);
      if (!outcome.returned()) {
        return false;
      }
      roots[i] = outcome.value();
    }
    isBuilt = true;
    return true;
  }

  void call() {
    Object[] arguments = new Object[roots.length - 1];
    System.arraycopy(roots, 1, arguments, 0, arguments.length);
    Symbol member = input.member();
    earlierExperience = experienceOfStandIns();
    Mutants.active = mutant;
    Output.forget();
    isInCall = true;
    outcome = guarded(run -> member == null ? arguments[0] : member.apply(side, arguments));
    isInCall = false;
    effects.output = Output.hash();
    Mutants.active = Mutants.NONE;
    roots[0] = outcome.value();
  }

  long experienceOfStandIns() {
    long hash = 0;
    for (StandIn standIn : standIns) {
      hash = hash * 31 + standIn.experience();
    }
    return hash;
  }

  void digestInto(StateDigest.State[] states) {
    side.digest.steps = 0;
    for (int i = 0; i < roots.length; i++) {
      states[i] = StateDigest.isImmutable(roots[i]) ? null : side.digest.of(roots[i], roots);
    }
    steps += side.digest.steps;
  }
}
