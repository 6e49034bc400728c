package mantic.worker;

import java.util.List;

/** An object after many calls, in which it is local 0 and the round's number is local 1. */
record Repeated(int times, Node object, Node call) implements Node {
  static Repeated read(Request in, List<Symbol> symbols) {
    return new Repeated(in.getInt(), Node.read(in, symbols), Node.read(in, symbols));
  }

  @Override
  public Object evaluate(Run run) throws Throwable {
    Object value = object.evaluate(run);
    run.makeRoomFor(times);
    for (int round = 0; round < times; round++) {
      run.evaluateWith(new Object[] {value, round}, call);
    }
    return value;
  }
}
