package mantic.worker;

import java.util.List;

/** Has the first calls of a callback or a stub throw. */
record Failure(int times, Node exception) {
  private static final int ALWAYS = 255;

  static Failure read(Request in, List<Symbol> symbols) {
    int times = in.getByte();
    return new Failure(times, times == 0 ? null : Node.read(in, symbols));
  }

  /** {@code attempt} counts from 0. */
  void strike(Run run, int attempt) throws Throwable {
    if (times == ALWAYS || attempt < times) {
      throw (Throwable) exception.evaluate(run);
    }
  }
}
