package mantic.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Counts the steps of the code under test and refuses what it must not do. It is on the boot class
 * path, since patched JDK classes call it too.
 */
public final class Guard {
  /** Lookup tables are built at class initialisation, which must not count against one call. */
  private static final long INITIALISER_STEPS = 200_000_000;

  private static final int ELEMENTS_PER_STEP = 8;
  private static final int LARGE_BUFFER = 1 << 20;
  private static final int CHEAP_STEPS = 1_000;
  private static final int THREAD_STEPS = 2_000;

  /** Far more than the limit is charged, since threads that linger soon cost a whole new JVM. */
  private static final long THREAD_WORK = 500_000;

  /** A stack of so many frames means a recursion. To leave a frame takes as long as many steps. */
  private static final int DEEP = 200;

  private static final int WORK_OF_UNWINDING = 10;

  /** For each character. Code that compiles a pattern in each call would else seem cheap. */
  private static final long PATTERN_WORK = 20;

  private static final int MOST_THREADS = 200;
  private static final Stop[] STOPS = Stop.values();
  private static final List<Thread> started = new ArrayList<>();

  static Thread runner;
  private static Thread watchdog;
  private static volatile boolean active;
  private static volatile Stop stop;
  private static long limit;
  private static long steps;
  private static long strayStepsLeft;
  private static int initialiserDepth;
  private static long stepsBeforeInitialiser;
  private static Stop refusedInInitialiser;
  private static long uncountedWork;
  private static int exitStatus;

  private Guard() {}

  /** Names the worker's own threads; any other belongs to the code under test. */
  public static void trust(Thread runnerThread, Thread watchdogThread) {
    runner = runnerThread;
    watchdog = watchdogThread;
  }

  public static void begin(long stepLimit) {
    limit = stepLimit;
    steps = stepLimit;
    strayStepsLeft = stepLimit;
    uncountedWork = 0;
    initialiserDepth = 0;
    refusedInInitialiser = null;
    if (stop != null) {
      stop = null;
    }
    active = true;
  }

  /** Ends what {@link #begin} began, and gives the work that it took, in steps. */
  public static long end() {
    active = false;
    long threadWork = started.isEmpty() ? 0 : interruptStarted() * THREAD_WORK;
    Thread.interrupted();
    Settings.resume();
    World.restore();
    return threadWork
        + uncountedWork
        + (stop == Stop.STEPS || stop == Stop.HEAP ? limit : Math.max(0, limit - steps));
  }

  /** For what takes time, and is no reason to stop a call. */
  public static void addWork(long cost) {
    uncountedWork += cost;
  }

  public static void extend(long more) {
    limit += more;
    steps += more;
  }

  public static long stepLimit() {
    return limit;
  }

  public static boolean isActive() {
    return active;
  }

  /** Whether the worker itself is running, rather than the code under test. */
  static boolean isOwnCode() {
    Thread current = Thread.currentThread();
    return runner == null || current == watchdog || (current == runner && !active);
  }

  /** Why the call that ended with {@code thrown}, or with null, has no outcome of its own. */
  public static Stop stopOf(Throwable thrown) {
    if (stop != null || thrown == null) {
      return stop;
    } else if (thrown instanceof OutOfMemoryError) {
      stop = Stop.HEAP;
    } else if (thrown instanceof StackOverflowError) {
      stop = Stop.STACK;
      uncountedWork += limit * WORK_OF_UNWINDING;
    } else if (thrown instanceof Abort) {
      stop = Stop.STEPS;
    } else if (thrown instanceof LinkageError) {
      stop = refusedInInitialiser;
    }
    return stop;
  }

  /** Lets the watchdog end a call that waits for something that will never come. */
  public static void unblock() {
    if (active) {
      stop = Stop.BLOCKED;
      steps = 0;
      runner.interrupt();
    }
  }

  /**
   * Counts one step, and tells whether the runner took it rather than a stray thread. C1 inlines
   * only short methods, so the usual case stands apart from {@link #charge}.
   */
  static boolean step() {
    return Thread.currentThread() == runner && --steps >= 0 || unusualStep();
  }

  private static boolean unusualStep() {
    return charge(Thread.currentThread() == runner ? 0 : 1, Stop.STEPS);
  }

  static boolean charge(long cost, Stop reason) {
    if (Thread.currentThread() != runner) {
      // The count is racy, which is harmless: it only has to run out.
      if (!active || (strayStepsLeft -= cost) < 0) {
        throw Abort.INSTANCE;
      }
      return false;
    }
    if ((steps -= cost) < 0) {
      throw abort(reason);
    }
    return true;
  }

  static Abort abort(Stop reason) {
    if (stop == null) {
      stop = reason;
      uncountedWork += reason == Stop.STEPS && isDeep() ? limit * WORK_OF_UNWINDING : 0;
    }
    steps = 0;
    return Abort.INSTANCE;
  }

  private static boolean isDeep() {
    return StackWalker.getInstance().walk(frames -> frames.limit(DEEP).count()) == DEEP;
  }

  public static void loop() {
    step();
  }

  public static void allocate(int length) {
    if (length > ELEMENTS_PER_STEP) {
      charge(length / ELEMENTS_PER_STEP, Stop.HEAP);
    }
  }

  public static void allocate(int rows, int columns) {
    if (rows > 0 && columns >= 0) {
      charge(rows + (long) rows * columns / ELEMENTS_PER_STEP, Stop.HEAP);
    }
  }

  /** As for an array made by bytecode, only the last two dimensions count. */
  public static void allocate(int[] dimensions) {
    int count = dimensions == null ? 0 : dimensions.length;
    if (count > 0) {
      allocate(count > 1 ? dimensions[count - 2] : 1, dimensions[count - 1]);
    }
  }

  /** Charges for a value that the JDK made, whose own loops are not counted. */
  public static void made(Object value) {
    if (value instanceof String text) {
      allocate(text.length());
    } else if (value instanceof BigInteger number) {
      charge(costOfWords(number.bitLength() / Integer.SIZE), Stop.STEPS);
    } else if (value instanceof BigDecimal number) {
      charge(costOfWords(number.unscaledValue().bitLength() / Integer.SIZE), Stop.STEPS);
    } else if (value instanceof Pattern compiled) {
      addWork(PATTERN_WORK * compiled.pattern().length());
    }
  }

  /** Charges for a power or shift of a big number before it is computed, which can take hours. */
  public static void grow(int bits) {
    long cost = costOfWords(Math.abs((long) bits) / 8);
    if (!isOwnCode() && (cost < Math.min(steps, CHEAP_STEPS) || !isInJdkInitialiser())) {
      charge(cost, Stop.STEPS);
    }
  }

  /**
   * Charges for a buffer that grows in the JDK, as a format's width makes one until the heap ends.
   */
  public static void enlarge(int length, int more) {
    long elements = (long) length + more;
    if (elements > LARGE_BUFFER
        && active
        && !isOwnCode()
        && !isInitialising()
        && !isInJdkInitialiser()) {
      charge(elements / ELEMENTS_PER_STEP, Stop.HEAP);
    }
  }

  /** To stop the initialiser of a JDK class would break that class for every later call. */
  private static boolean isInJdkInitialiser() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame.getMethodName().equals("<clinit>")
                            && frame.getClassName().startsWith("java.")));
  }

  private static long costOfWords(long words) {
    return words * words / 16;
  }

  public static void enterInitialiser() {
    if (Thread.currentThread() == runner && initialiserDepth++ == 0) {
      stepsBeforeInitialiser = steps;
      steps = INITIALISER_STEPS;
      Settings.suspend();
    }
  }

  public static void leaveInitialiser() {
    if (stop == Stop.READ) {
      Reads.failInitialiser();
    }
    if (Thread.currentThread() == runner && --initialiserDepth == 0) {
      uncountedWork += Settings.areClassesShared ? 0 : INITIALISER_STEPS - steps;
      steps = stepsBeforeInitialiser;
      Settings.resume();
    }
  }

  static boolean isInitialising() {
    return initialiserDepth > 0;
  }

  public static void refuse(int reason) {
    if (isOwnCode()) {
      return;
    }
    if (Thread.currentThread() == runner && initialiserDepth > 0) {
      // Initialisers often try a log file or the host's name, and carry on when that is denied.
      refusedInInitialiser = STOPS[reason];
      throw new SecurityException("refused by mantic");
    }
    throw abort(STOPS[reason]);
  }

  /** The JDK loads libraries of its own, as when a zip file is first read. */
  public static void loadNativeFor(Class<?> caller) {
    ClassLoader loader = caller == null ? null : caller.getClassLoader();
    if (loader != null && loader != ClassLoader.getPlatformClassLoader()) {
      refuse(Stop.NATIVE.ordinal());
    }
  }

  public static void exit(int status) {
    exitStatus = status;
    refuse(Stop.EXIT.ordinal());
  }

  public static int exitStatus() {
    return exitStatus;
  }

  public static void startThread(Thread thread) {
    if (isOwnCode()) {
      return;
    }
    if (Thread.activeCount() > MOST_THREADS) {
      throw abort(Stop.THREADS);
    }
    World.consulted();
    charge(THREAD_STEPS, Stop.STEPS);
    synchronized (started) {
      started.add(thread);
    }
  }

  /** Whether threads that would not end crowd this JVM, so that a new one should take over. */
  public static boolean isCrowded() {
    return Thread.activeCount() > MOST_THREADS / 2;
  }

  /** Whether a thread of this call is at work, which on a busy machine may take a while. */
  public static boolean hasBusyThread() {
    synchronized (started) {
      for (Thread thread : started) {
        if (thread.getState() == Thread.State.RUNNABLE) {
          return true;
        }
      }
      return false;
    }
  }

  private static int interruptStarted() {
    synchronized (started) {
      int count = started.size();
      for (Thread thread : started) {
        try {
          thread.interrupt();
        } catch (RuntimeException | Error overridden) {
          // Its counted steps end it all the same.
        }
      }
      started.clear();
      return count;
    }
  }
}
