package mantic.worker;

/** Compares what the calls printed to standard output. */
final class OutputObserver implements Observer {
  @Override
  public Difference compare(Run older, Run newer) {
    if (older.output.equals(newer.output)) {
      return null;
    }
    return Observation.isShowable(older.output) && Observation.isShowable(newer.output)
        ? Difference.inCall("output", older.output, newer.output)
        : Difference.note("unshown", "what it prints");
  }

  @Override
  public long hash(Run run) {
    return run.output.hashCode();
  }
}
