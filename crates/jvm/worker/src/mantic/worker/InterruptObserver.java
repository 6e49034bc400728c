package mantic.worker;

/** Compares whether the calls left their thread interrupted. */
final class InterruptObserver implements Observer {
  @Override
  public Difference compare(Run older, Run newer) {
    return older.isInterrupted == newer.isInterrupted
        ? null
        : Difference.inCall("interrupt", older.isInterrupted, newer.isInterrupted);
  }

  @Override
  public long hash(Run run) {
    return run.isInterrupted ? 1 : 0;
  }
}
