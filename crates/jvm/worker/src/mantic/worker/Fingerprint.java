package mantic.worker;

/** A hash of how a run ended and of all that it left behind, private state included. */
final class Fingerprint {
  private Fingerprint() {}

  static long of(Run run) {
    if (!run.isBuilt || !run.outcome.isObserved()) {
      return 0;
    }
    run.digestInto(run.after);
    long hash = String.valueOf(run.outcome.thrownClass()).hashCode();
    hash = mix(hash, Observer.hashOfAll(run));
    for (int root = 0; root < run.roots.length; root++) {
      StateDigest.State state = run.after[root];
      if (state == null) {
        hash = mix(hash, StateDigest.hashOf(run.roots[root]));
      } else {
        hash = mix(mix(mix(hash, state.common()), state.own()), state.heldRoots());
        hash = mix(hash, run.roots[root] == run.roots[0] ? 1 : 0);
      }
    }
    return hash;
  }

  private static long mix(long hash, long value) {
    return Long.rotateLeft(hash ^ value, 29) * 0x9E3779B97F4A7C15L + 1;
  }
}
