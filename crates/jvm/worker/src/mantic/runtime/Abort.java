package mantic.runtime;

/** Unwinds the code under test. Catching it is no escape: {@link Guard} remembers the reason. */
public final class Abort extends Error {
  private static final long serialVersionUID = 1;

  static final Abort INSTANCE = new Abort();

  private Abort() {
    super("stopped by mantic", null, false, false);
  }
}
