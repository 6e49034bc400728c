package mantic.runtime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * Holds back what a call hands to the JDK's executors, and runs it on the caller's thread once the
 * call waits or has returned. That is one order in which real threads could run, and always the
 * same.
 */
public final class Tasks {
  /** A witness waits a few times as long. */
  private static final long LONGEST_DELAY_MILLIS = 1_000;

  /** The machine's clock has moved a little since the delay was chosen. */
  private static final long DELAY_UNIT_MILLIS = 100;

  private static final int STEPS_OF_TASK = 100;

  private record Task(Runnable work, long due) {}

  /** A periodic task would race with the call, and with later ones. Only a witness has them. */
  public static boolean dropsPeriodic;

  private static final List<Task> waiting = new ArrayList<>();
  private static boolean areHeld;
  private static boolean hasRunSome;
  private static long now;

  private Tasks() {}

  public static void hold() {
    areHeld = true;
    hasRunSome = false;
    now = 0;
  }

  /** Drops those that are left, and tells whether any ran. */
  public static boolean release() {
    areHeld = false;
    waiting.clear();
    return hasRunSome;
  }

  private static boolean isHolding() {
    return areHeld && Thread.currentThread() == Guard.runner && !Guard.isInitialising();
  }

  /** False if the executor is to run it after all. */
  public static boolean take(Runnable work) {
    return isHolding() && work != null && waiting.add(new Task(work, now));
  }

  public static boolean schedule(RunnableScheduledFuture<?> work) {
    if (work.isPeriodic()) {
      return dropsPeriodic && Guard.isActive() && Thread.currentThread() == Guard.runner;
    } else if (!isHolding()) {
      return false;
    }
    double units = (double) work.getDelay(TimeUnit.MILLISECONDS) / DELAY_UNIT_MILLIS;
    long delay = Math.round(Math.max(0, Math.min(units, Integer.MAX_VALUE))) * DELAY_UNIT_MILLIS;
    return waiting.add(new Task(work, now + delay));
  }

  /** Runs those that are due soon, the earliest first. */
  public static void catchUp() {
    while (isHolding() && !waiting.isEmpty()) {
      waiting.sort(Comparator.comparingLong(Task::due));
      if (waiting.get(0).due > LONGEST_DELAY_MILLIS) {
        return;
      }
      Task next = waiting.remove(0);
      now = next.due;
      hasRunSome = true;
      Guard.charge(STEPS_OF_TASK, Stop.STEPS);
      try {
        next.work.run();
      } catch (RuntimeException endsOnlyItsThread) {
        // The caller would never hear of it.
      }
    }
  }
}
