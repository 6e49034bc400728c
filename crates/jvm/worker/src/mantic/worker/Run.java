package mantic.worker;

import java.lang.reflect.InvocationHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mantic.runtime.Guard;
import mantic.runtime.Mutants;
import mantic.runtime.Output;
import mantic.runtime.Scratch;
import mantic.runtime.Settings;
import mantic.runtime.Statics;
import mantic.runtime.Stop;
import mantic.runtime.World;

/** One scenario on one version. Every entry into the code under test goes through here. */
final class Run {
  /** What a large value adds to the step limit, for each of its items. */
  private static final int STEPS_PER_ITEM = 60;

  final Side side;
  final Scenario input;
  private final int world;
  private long stepLimit;

  /** The result, then the receiver and the arguments. */
  final Object[] roots;

  /** The state of each root before and after the call; null where it has none that can change. */
  final StateDigest.State[] before;

  final StateDigest.State[] after;

  /** The made-up objects that observers look at, such as doubles and streams. */
  final List<Object> watched = new ArrayList<>(0);

  /** What doubles and callbacks were asked and told, in order. */
  final List<Interaction> interactions = new ArrayList<>(0);

  /** By the name of the class. */
  final Map<String, InvocationHandler> staticDoubles = new HashMap<>(0);

  /** What the call itself did, besides its outcome. */
  String output = "";

  Map<String, byte[]> files = Collections.emptyMap();
  boolean isInterrupted;
  Integer exitStatus;

  /** It has a folder, whose files are compared. */
  boolean hasFolder;

  /** A double was asked what it has no answer for, since the last entry. */
  boolean lacksAnswer;

  boolean awaitsAnswer = Pending.isAwaited;

  /** The call left work to other threads, for which a witness must wait. */
  boolean ranTasks;

  boolean isInCall;
  Object[] locals;
  Object[] shared;
  int lastCalled = -1;
  long steps;
  boolean isBuilt;
  Outcome outcome;

  /** It is active during the call alone, so that inputs and terms mean what they do without it. */
  int mutant = Mutants.NONE;

  /** The mutant is active all the time instead, as it would be in a test. */
  boolean isMutatedThroughout;

  /** Of a value that is recorded. */
  int mostItems = Recorder.LONGEST;

  Run(Side side, Scenario input, long stepLimit, int world) {
    this.side = side;
    this.input = input;
    this.stepLimit = stepLimit;
    this.world = world;
    roots = new Object[1 + input.arguments().length];
    before = new StateDigest.State[roots.length];
    after = new StateDigest.State[roots.length];
    locals = roots;
    Settings.choose(input.isLate() ? Map.of() : input.world());
    Settings.rewindInput();
    Scratch.use(side.index);
    Scratch.empty();
    World.enter(world, input.world().get(Settings.CLOCK));
  }

  /** Both versions look at what the call left at the same time, and with the same chance. */
  void rewindWorld() {
    World.enter(world, input.world().get(Settings.CLOCK));
    World.pass(input.pauseMillis());
  }

  void makeRoomFor(int items) {
    stepLimit += (long) STEPS_PER_ITEM * items;
    Guard.extend((long) STEPS_PER_ITEM * items);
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

  Outcome guarded(Node node) {
    Watchdog.progress(side.index);
    Thread.currentThread().setContextClassLoader(side.loader);
    Scratch.use(side.index);
    Settings.areClassesShared = side.isShared;
    Statics.doubles = staticDoubles;
    lacksAnswer = false;
    Mutants.active = isMutatedThroughout ? mutant : Mutants.active;
    Guard.begin(stepLimit);
    Outcome ended;
    try {
      ended = Outcome.returning(node.evaluate(this));
    } catch (Throwable thrown) {
      ended = Outcome.throwing(thrown);
    } finally {
      isInterrupted |= isInCall && Thread.currentThread().isInterrupted();
      steps += Guard.end();
      Mutants.active = isMutatedThroughout ? Mutants.NONE : Mutants.active;
    }
    return lacksAnswer ? new Outcome(null, TestDouble.NO_ANSWER, null) : ended;
  }

  /** Builds the receiver and the arguments. If that fails, the outcome says how. */
  boolean build() {
    for (Node statement : input.setUp()) {
      outcome = guarded(statement);
      if (!outcome.returned()) {
        return false;
      }
    }
    for (int i = 1; i < roots.length; i++) {
      if (input.arguments()[i - 1] instanceof Node.Literal literal) {
        roots[i] = literal.evaluate(this);
        continue;
      }
      outcome = guarded(input.arguments()[i - 1]);
      if (!outcome.returned()) {
        return false;
      }
      roots[i] = outcome.value();
    }
    if (input.isLate()) {
      Settings.choose(input.world());
    }
    World.pass(input.pauseMillis());
    isBuilt = true;
    return true;
  }

  void call() {
    Mutants.active = mutant;
    Output.take();
    isInCall = true;
    outcome = guarded(Run::callMember);
    isInCall = false;
    Mutants.active = Mutants.NONE;
    output = Output.take();
    exitStatus = outcome.stop() == Stop.EXIT ? Guard.exitStatus() : null;
    noteFiles();
    roots[0] = outcome.value();
  }

  private Object callMember() throws Throwable {
    Symbol member = input.member();
    if (member == null) {
      return roots[1];
    }
    Object[] arguments = new Object[roots.length - 1];
    System.arraycopy(roots, 1, arguments, 0, arguments.length);
    return awaitsAnswer && member.answersLater(side)
        ? Pending.complete(this, member, arguments)
        : member.apply(side, arguments);
  }

  /** Does all that comes before the call. */
  boolean stopShortOfCall() {
    build();
    noteFiles();
    return isBuilt;
  }

  private void noteFiles() {
    files = hasFolder ? TemporaryFile.contents() : files;
  }

  /** Whether the call says something about the code. An exit does, to a comparison. */
  boolean hasEnded() {
    return isBuilt && (outcome.isObserved() || exitStatus != null);
  }

  <T> List<T> watched(Class<T> kind) {
    List<T> found = watched.isEmpty() ? List.of() : new ArrayList<>();
    for (Object object : watched) {
      if (kind.isInstance(object)) {
        found.add(kind.cast(object));
      }
    }
    return found;
  }

  long digestOf(Object value) {
    return StateDigest.isImmutable(value)
        ? StateDigest.hashOf(value)
        : side.digest.of(value, new Object[0]).common();
  }

  void digestInto(StateDigest.State[] states) {
    side.digest.steps = 0;
    for (int i = 0; i < roots.length; i++) {
      states[i] = StateDigest.isImmutable(roots[i]) ? null : side.digest.of(roots[i], roots);
    }
    steps += side.digest.steps;
  }
}
