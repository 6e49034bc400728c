package mantic.worker;

import java.lang.reflect.Array;
import java.util.List;

/** A long array of one item, or with no element type a long string of one text. */
record Filled(int length, Symbol element, Node item) implements Node {
  static Filled read(Request in, List<Symbol> symbols) {
    int length = in.getInt();
    return new Filled(
        length, in.getFlag() ? symbols.get(in.getInt()) : null, Node.read(in, symbols));
  }

  @Override
  public Object evaluate(Run run) throws Throwable {
    Object value = item.evaluate(run);
    run.makeRoomFor(length);
    run.steps += length;
    if (element == null) {
      return ((String) value).repeat(length);
    }
    Object array = Array.newInstance(element.type(run.side), length);
    Array.set(array, 0, value);
    for (int done = 1; done < length; done *= 2) {
      System.arraycopy(array, 0, array, done, Math.min(done, length - done));
    }
    return array;
  }
}
