package mantic.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.locks.LockSupport;
import mantic.runtime.Guard;

/** Ends what counted steps cannot: waiting, loops inside the JDK, and a worker left by mantic. */
final class Watchdog implements Runnable {
  private static final long TICK_NANOS = 20_000_000;

  /** A call that may take more steps may also wait longer: from 0.1 s to 1.5 s. */
  private static final int STEPS_PER_TICK_OF_WAITING = 500_000;

  private static final int FEWEST_TICKS_TO_UNBLOCK = 5;
  private static final int MOST_TICKS_TO_UNBLOCK = 75;

  /** Three seconds: far more than the largest step limit allows, even on a busy machine. */
  private static final int TICKS_TO_GIVE_UP = 150;

  /** Asking reads several files of the system, which on every tick took 2% of a run's time. */
  private static final int TICKS_TO_ASK_FOR_PARENT = 25;

  private static volatile int entries;
  private static int caseIndex;
  private static int sideIndex;

  private final Thread runner;
  private final OutputStream out;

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
      if (waiting >= ticksToUnblock()) {
        Guard.unblock();
      }
      if (stalled >= TICKS_TO_GIVE_UP) {
        giveUp();
      }
      try {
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
