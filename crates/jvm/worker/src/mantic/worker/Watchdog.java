package mantic.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import mantic.runtime.Guard;

/** Ends what counted steps cannot: waiting, loops inside the JDK, and a worker left by mantic. */
final class Watchdog implements Runnable {
  private static final long TICK_NANOS = 20_000_000;

  /** A call that may take more steps may also wait longer: from 0.1 s to 1.5 s. */
  private static final int STEPS_PER_TICK_OF_WAITING = 500_000;

  private static final int FEWEST_TICKS_TO_UNBLOCK = 5;
  private static final int MOST_TICKS_TO_UNBLOCK = 75;

  /** Far more than the largest step limit allows. It is CPU time, so that load does not matter. */
  private static final Duration WORK_TO_GIVE_UP = Duration.ofMillis(2_500);

  /**
   * A JVM that gets less than this from one look to the next is waiting, however busy the machine.
   */
  private static final Duration LEAST_WORK = Duration.ofMillis(20);

  private static final int TICKS_BETWEEN_LOOKS = 25;
  private static final int TICKS_TO_GIVE_UP_WAITING = 150;

  /** Asking reads several files of the system, which on every tick took 2% of a run's time. */
  private static final int TICKS_TO_ASK_FOR_PARENT = 25;

  private static volatile int entries;
  private static int caseIndex;
  private static int sideIndex;

  private final Thread runner;
  private final OutputStream out;
  private Duration workAtFirstLook;
  private Duration workAtLastLook;

  Watchdog(Thread runner, OutputStream out) {
    this.runner = runner;
    this.out = out;
  }

  static void startCase(int index) {
    caseIndex = index;
  }

  static void progress(int side) {
    sideIndex = side;
    entries++;
  }

  /** On a busy machine, loading the classes of a framework could alone outlast the watchdog. */
  static void stillLoading() {
    entries++;
  }

  @Override
  public void run() {
    ProcessHandle parent = null;
    int lastEntry = -1;
    int stalled = 0;
    int waiting = 0;
    for (long tick = 0; ; tick++) {
      LockSupport.parkNanos(TICK_NANOS);
      Thread.interrupted();
      boolean isStalled = Guard.isActive() && entries == lastEntry;
      lastEntry = entries;
      stalled = isStalled ? stalled + 1 : 0;
      waiting = isStalled && runner.getState() != Thread.State.RUNNABLE ? waiting + 1 : 0;
      try {
        if (waiting >= MOST_TICKS_TO_UNBLOCK
            || (waiting >= ticksToUnblock() && !Guard.hasBusyThread())) {
          Guard.unblock();
        }
        if (stalled > 0 && stalled % TICKS_BETWEEN_LOOKS == 0 && isHopeless(stalled)) {
          giveUp();
        }
        // Between requests the closed pipe tells; in the middle of a long one only this does.
        parent = parent == null ? ProcessHandle.current().parent().orElse(null) : parent;
        if (tick % TICKS_TO_ASK_FOR_PARENT == 0 && parent != null && !parent.isAlive()) {
          Runtime.getRuntime().halt(0);
        }
      } catch (OutOfMemoryError heapFilledByCall) {
        // The call is about to fail, and the next tick tries again.
      }
    }
  }

  /** Where the system tells no CPU time, a call counts as waiting. */
  private boolean isHopeless(int stalled) {
    Duration work = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    if (stalled == TICKS_BETWEEN_LOOKS) {
      workAtFirstLook = workAtLastLook = work;
    }
    boolean isWaiting = work.minus(workAtLastLook).compareTo(LEAST_WORK) < 0;
    workAtLastLook = work;
    return work.minus(workAtFirstLook).compareTo(WORK_TO_GIVE_UP) > 0
        || (isWaiting && stalled >= TICKS_TO_GIVE_UP_WAITING);
  }

  private static long ticksToUnblock() {
    long ticks = Guard.stepLimit() / STEPS_PER_TICK_OF_WAITING;
    return Math.max(FEWEST_TICKS_TO_UNBLOCK, Math.min(ticks, MOST_TICKS_TO_UNBLOCK));
  }

  private void giveUp() {
    try {
      new Reply(Reply.STUCK).putInt(caseIndex).putByte(sideIndex).send(out);
    } catch (IOException manticIsGone) {
      // Halting is all that is left to do.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
