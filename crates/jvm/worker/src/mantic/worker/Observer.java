package mantic.worker;

import java.util.List;

/** One way to see that two calls, which ended alike, did something different. */
interface Observer {
  /** The most telling first. */
  List<Observer> ALL =
      List.of(
          new ExceptionObserver(),
          new InteractionObserver(),
          new AnswerObserver(),
          new CallbackObserver(),
          new StreamObserver(),
          new FileObserver(),
          new OutputObserver(),
          new InterruptObserver());

  /** Null if it sees none. */
  Difference compare(Run older, Run newer);

  /** A hash of what it would compare, to tell whether a planted fault is noticed. */
  long hash(Run run);

  /** Whether it sees what earlier calls left too, and not only what this one did. */
  default boolean looksAtState() {
    return false;
  }

  static long hashOfAll(Run run) {
    long hash = run.exitStatus == null ? 0 : run.exitStatus + 1;
    for (Observer observer : ALL) {
      hash = hash * 0x9E3779B97F4A7C15L + observer.hash(run);
    }
    return hash;
  }
}
