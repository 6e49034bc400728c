package mantic.worker;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mantic.runtime.Guard;
import mantic.runtime.Probe;
import mantic.runtime.Settings;
import mantic.runtime.Tasks;
import mantic.runtime.WeakKeys;
import mantic.runtime.World;

/** Answers mantic's requests, from standard input to standard output, until the input ends. */
public final class Worker implements Runnable {
  private static final int OPEN = 0;
  private static final int RELOAD = 1;
  private static final int DEFINE = 2;
  private static final int FOCUS = 3;
  private static final int COMPARE = 4;
  private static final int RECORD = 5;
  private static final int CHECK_STEADY = 6;
  private static final int REPLAY = 7;
  private static final int MARKS = 8;
  private static final int FOOTPRINT = 9;
  private static final int COMPILE = 10;
  private static final int MUTATE = 20;
  private static final int EXPOSE = 21;
  private static final int START_FRESH = 22;
  private static final int TRACE = 30;

  private static final int WORLDS = 64;

  private static final int CASES_PER_HEAP_CHECK = 16;

  private final DataInputStream in =
      new DataInputStream(
          new BufferedInputStream(new FileInputStream(Pipes.take(FileDescriptor.in)), 1 << 16));
  private final OutputStream out = new FileOutputStream(Pipes.take(FileDescriptor.out));

  /** The old one, which is null if nothing is compared, and the new one. */
  private final Version[] versions = new Version[2];

  private final Replayer[] replayers = new Replayer[2];
  private final List<Symbol> symbols = new ArrayList<>();
  private final Coverage coverage = new Coverage();
  private Thread watchdog;
  private Set<String> hiddenChanged;
  private Sides sides;
  private boolean hasDroppedClasses;
  private Libraries libraries;
  private TestCode tests;
  private int recordings;

  private Worker() {}

  /** The one argument is the size of the stack that calls run on, in bytes. */
  public static void main(String[] args) {
    World.settle();
    Worker worker = new Worker();
    Pipes.take(FileDescriptor.err);
    Thread runner = new Thread(null, worker, "main", Long.parseLong(args[0]));
    worker.watchdog = new Thread(new Watchdog(runner, worker.out), "watchdog");
    runner.start();
  }

  @Override
  public void run() {
    Guard.trust(Thread.currentThread(), watchdog);
    watchdog.start();
    try {
      while (true) {
        Reply reply = answer(new Request(in));
        if (reply != null) {
          reply.putFlag(Guard.isCrowded() || Heap.isCrowded()).send(out);
        }
      }
    } catch (EOFException done) {
      // mantic has no more to ask.
    } catch (Throwable failure) {
      report(failure);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void report(Throwable failure) {
    sides = null;
    symbols.clear();
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    try {
      new Reply(Reply.FAILED).putText(trace.toString()).send(out);
    } catch (IOException manticIsGone) {
      // Nobody is left to tell.
    }
  }

  /** The reply, or null for a request that has none. */
  private Reply answer(Request request) throws IOException {
    int kind = request.getByte();
    Reply reply = kind >= COMPARE ? new Reply(Reply.DONE) : null;
    Tasks.dropsPeriodic = kind != REPLAY && kind != TRACE;
    switch (kind) {
      case OPEN -> open(request);
      case RELOAD -> {
        sides = new Sides(versions, hiddenChanged);
        Arrays.fill(Probe.ranInInitialiser, false);
        Settings.forgetInitialisers();
        symbols.clear();
        recordings = 0;
      }
      case DEFINE -> symbols.add(new Symbol(symbols.size(), request));
      case FOCUS -> {
        coverage.startOver(request.getTexts());
        Contracts.startOver();
        Questions.startOver();
      }
      case COMPARE -> compare(request, reply);
      case RECORD -> record(request, reply);
      case CHECK_STEADY -> checkSteady(request, reply);
      case REPLAY -> replay(request, reply);
      case MARKS -> coverage.writeMarks(reply);
      case FOOTPRINT -> Footprint.take(reply);
      case COMPILE -> Javac.run(request, reply);
      case MUTATE -> mutate(request, reply);
      case EXPOSE -> expose(request, reply);
      case START_FRESH -> startFresh(request, reply);
      case TRACE -> trace(request, reply);
      default -> throw new IllegalStateException("unknown request " + kind);
    }
    return reply;
  }

  private void open(Request request) throws IOException {
    int firstSide = request.getFlag() ? 0 : 1;
    Pending.isAwaited = firstSide == 0;
    versions[0] = null;
    hiddenChanged = Set.copyOf(request.getTexts());
    Set<String> staticEntries = Set.copyOf(request.getTexts());
    Settings.ownPackages = Set.copyOf(request.getTexts());
    libraries = null;
    Probe.markRuns = new int[request.getInt()];
    Probe.marksOfRun = new int[Probe.markRuns.length];
    Probe.ranInInitialiser = new boolean[Probe.markRuns.length];
    coverage.startOver(List.of());
    Probe.isMarkPublic = new boolean[Probe.markRuns.length];
    for (int id = 0; id < Probe.isMarkPublic.length; id++) {
      Probe.isMarkPublic[id] = request.getFlag();
    }
    for (int side = firstSide; side < versions.length; side++) {
      List<File> classPath = new ArrayList<>();
      for (String entry : request.getTexts()) {
        classPath.add(new File(entry));
      }
      Map<String, Map<Integer, Integer>> marks = new HashMap<>();
      for (int methods = request.getInt(); methods > 0; methods--) {
        Map<Integer, Integer> ids = new HashMap<>();
        marks.put(request.getText(), ids);
        for (int left = request.getInt(); left > 0; left--) {
          ids.put(request.getInt(), request.getInt());
        }
      }
      versions[side] =
          new Version(
              side == 0 ? "old" : "new", classPath, new Instrumenter(side, marks, staticEntries));
    }
  }

  private boolean hasOld() {
    return versions[0] != null;
  }

  private Scenario nextCase(Request request, int index) {
    Watchdog.startCase(index);
    WeakKeys.forget();
    // A static cache can fill the heap within one batch, and each call would then collect it.
    hasDroppedClasses &= index > 0;
    if (index % CASES_PER_HEAP_CHECK == 1 && !hasDroppedClasses && Heap.isCrowded()) {
      sides = new Sides(versions, hiddenChanged);
      hasDroppedClasses = true;
    }
    return Scenario.read(request, symbols);
  }

  private void compare(Request request, Reply reply) {
    long stepLimit = request.getLong();
    Coverage learning = request.getFlag() ? coverage : null;
    for (int i = 0, count = request.getInt(); i < count; i++) {
      Trial trial = new Trial(sides, nextCase(request, i), stepLimit, learning);
      if (!hasOld()) {
        trial.writeAlone(reply);
      } else {
        trial.write(reply);
      }
    }
  }

  private void record(Request request, Reply reply) {
    long stepLimit = request.getLong();
    boolean screens = request.getFlag();
    Recorder recorder = new Recorder(reply, request, symbols, screens);
    long steps = 0;
    for (int i = 0, count = request.getInt(); i < count; i++) {
      Scenario input = nextCase(request, i);
      // With one clock and one stream of random numbers, chance would pass for a rule.
      int world = hasOld() ? 0 : 2 * (recordings++ % WORLDS);
      for (Side side : sides.of(input)) {
        if (side != null) {
          Run run = new Run(side, input, stepLimit, world);
          recorder.record(run);
          steps += run.steps;
        }
      }
    }
    reply.putLong(steps);
  }

  private void mutate(Request request, Reply reply) {
    MutantTrials trials = new MutantTrials(sides.shared, request, symbols, reply);
    for (int i = 0, count = request.getInt(); i < count; i++) {
      trials.write(nextCase(request, i));
    }
  }

  private void expose(Request request, Reply reply) {
    FaultTrials trials = new FaultTrials(sides.shared, request);
    for (int i = 0, count = request.getInt(); i < count; i++) {
      trials.expose(nextCase(request, i), reply);
    }
  }

  private void startFresh(Request request, Reply reply) {
    FaultTrials trials = new FaultTrials(sides.shared, request);
    trials.startFresh();
    for (int i = 0, count = request.getInt(); i < count; i++) {
      trials.writeObservation(nextCase(request, i), reply);
    }
    trials.endFreshStart();
  }

  private void trace(Request request, Reply reply) throws IOException {
    List<String> testClasses = request.getTexts();
    List<String> needed = request.getTexts();
    tests = tests == null ? new TestCode(testClasses, needed) : tests;
    for (String className : request.getTexts()) {
      new TestRun(tests, reply).run(className);
    }
  }

  private void checkSteady(Request request, Reply reply) {
    long stepLimit = request.getLong();
    for (int i = 0, count = request.getInt(); i < count; i++) {
      Scenario input = nextCase(request, i);
      boolean isOldSteady = !hasOld() || Steadiness.isSteady(sides, 0, input, stepLimit, false);
      reply.putFlag(isOldSteady && Steadiness.isSteady(sides, 1, input, stepLimit, !hasOld()));
    }
  }

  private void replay(Request request, Reply reply) throws IOException {
    long stepLimit = request.getLong();
    List<File> jars = request.getTexts().stream().map(File::new).toList();
    List<Replayer.Witness> witnesses = new ArrayList<>();
    for (int left = request.getInt(); left > 0; left--) {
      witnesses.add(new Replayer.Witness(request.getText(), request.getText()));
    }
    if (libraries == null || libraries.jars.size() < jars.size()) {
      libraries = new Libraries(jars, versions[1].classPath);
      Arrays.fill(replayers, null);
    }
    Thread.currentThread().setContextClassLoader(Worker.class.getClassLoader());
    for (int side = hasOld() ? 0 : 1; side < versions.length; side++) {
      if (replayers[side] == null) {
        replayers[side] = new Replayer(side, versions[side], libraries);
      }
      replayers[side].replay(witnesses, stepLimit, reply);
    }
  }
}
