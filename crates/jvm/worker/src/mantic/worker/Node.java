package mantic.worker;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import mantic.runtime.Lookups;

/** An expression that builds an input, or that looks at what a call left behind. */
interface Node {
  Object evaluate(Run run) throws Throwable;

  static Node read(Request in, List<Symbol> symbols) {
    int tag = in.getByte();
    return switch (tag) {
      case 0 -> new Literal(null);
      case 1 -> new Literal(in.getInt() != 0);
      case 2 -> new Literal((byte) in.getInt());
      case 3 -> new Literal((char) in.getInt());
      case 4 -> new Literal((short) in.getInt());
      case 5 -> new Literal(in.getInt());
      case 6 -> new Literal(in.getLong());
      case 7 -> new Literal(Float.intBitsToFloat(in.getInt()));
      case 8 -> new Literal(Double.longBitsToDouble(in.getLong()));
      // Interned, as the literal in the witness will be.
      case 9 -> new Literal(in.getInternedText());
      case 10 -> new ClassLiteral(symbols.get(in.getInt()));
      case 11 -> new NewArray(symbols.get(in.getInt()), readAll(in, symbols));
      case 12 -> new Call(symbols.get(in.getInt()), readAll(in, symbols));
      case 13 -> new Cast(symbols.get(in.getInt()), read(in, symbols));
      case 14 -> new Steps(read(in, symbols), readAll(in, symbols));
      case 15 -> new Shared(in.getByte(), read(in, symbols));
      case 16 -> Callback.Form.read(in, symbols);
      case 17 -> new Local(in.getByte());
      case 18 -> new Reach(readSymbols(in, symbols), read(in, symbols));
      case 19 -> new Lawful(read(in, symbols));
      case 20 -> TestDouble.Form.read(in, symbols);
      case 21 -> Bean.read(in, symbols);
      case 22 -> Subclass.Form.read(in, symbols);
      case 23 -> WatchedStream.Form.read(in, symbols);
      case 24 -> TemporaryFile.read(in, symbols);
      case 25 -> Filled.read(in, symbols);
      case 26 -> Repeated.read(in, symbols);
      case 27 -> Declared.read(in, symbols);
      case 40 -> new CallCount(in.getText(), read(in, symbols));
      default -> throw new IllegalStateException("unknown node " + tag);
    };
  }

  static Node[] readAll(Request in, List<Symbol> symbols) {
    Node[] nodes = new Node[in.getInt()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = read(in, symbols);
    }
    return nodes;
  }

  private static Symbol[] readSymbols(Request in, List<Symbol> symbols) {
    Symbol[] named = new Symbol[in.getInt()];
    for (int i = 0; i < named.length; i++) {
      named[i] = symbols.get(in.getInt());
    }
    return named;
  }

  static Object[] evaluateAll(Node[] nodes, Run run) throws Throwable {
    Object[] values = new Object[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      values[i] = nodes[i].evaluate(run);
    }
    return values;
  }

  record Literal(Object value) implements Node {
    static boolean canHold(Object value) {
      return StateDigest.isImmutable(value) && !(value instanceof Enum || value instanceof Class);
    }

    /** With the tag by which it is read. */
    static void write(Reply reply, Object value) {
      if (value == null) {
        reply.putByte(0);
      } else if (value instanceof Boolean flag) {
        reply.putByte(1).putInt(flag ? 1 : 0);
      } else if (value instanceof Byte number) {
        reply.putByte(2).putInt(number);
      } else if (value instanceof Character unit) {
        reply.putByte(3).putInt(unit);
      } else if (value instanceof Short number) {
        reply.putByte(4).putInt(number);
      } else if (value instanceof Integer number) {
        reply.putByte(5).putInt(number);
      } else if (value instanceof Long number) {
        reply.putByte(6).putLong(number);
      } else if (value instanceof Float number) {
        reply.putByte(7).putInt(Float.floatToIntBits(number));
      } else if (value instanceof Double number) {
        reply.putByte(8).putLong(Double.doubleToLongBits(number));
      } else if (value instanceof String text) {
        reply.putByte(9).putText(text);
      }
    }

    @Override
    public Object evaluate(Run run) {
      Lookups.give(value);
      return value;
    }
  }

  record ClassLiteral(Symbol type) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      return type.type(run.side);
    }
  }

  record NewArray(Symbol element, Node[] items) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      Object array = Array.newInstance(element.type(run.side), items.length);
      for (int i = 0; i < items.length; i++) {
        Object item = items[i].evaluate(run);
        // Array.set is a slow native call, so the common arrays go without it.
        if (array instanceof Object[] objects) {
          objects[i] = item;
        } else if (array instanceof double[] doubles) {
          doubles[i] = (Double) item;
        } else if (array instanceof int[] ints) {
          ints[i] = (Integer) item;
        } else if (array instanceof long[] longs) {
          longs[i] = (Long) item;
        } else if (array instanceof byte[] bytes) {
          bytes[i] = (Byte) item;
        } else if (array instanceof char[] units) {
          units[i] = (Character) item;
        } else {
          Array.set(array, i, item);
        }
      }
      return array;
    }
  }

  record Call(Symbol member, Node[] arguments) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      Object[] values = evaluateAll(arguments, run);
      run.lastCalled = member.id;
      return member.apply(run.side, values);
    }
  }

  record Cast(Symbol type, Node operand) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      return type.type(run.side).cast(operand.evaluate(run));
    }
  }

  /**
   * An argument that cannot be built unless it keeps the contract of the type that is asked for.
   */
  record Lawful(Node object) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      Object value = object.evaluate(run);
      if (!Containers.keepsContract(value)) {
        throw new IllegalArgumentException("it breaks the contract of its interface");
      }
      return value;
    }
  }

  /** An object after some calls, in which it is local 0. */
  record Steps(Node object, Node[] calls) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      Object[] locals = {object.evaluate(run)};
      for (Node call : calls) {
        run.evaluateWith(locals, call);
      }
      return locals[0];
    }
  }

  /** An object that stands in several places: the first of them builds it. */
  record Shared(int id, Node object) implements Node {
    static final int MOST = 8;

    @Override
    public Object evaluate(Run run) throws Throwable {
      if (run.shared == null) {
        run.shared = new Object[MOST];
      }
      if (run.shared[id] == null) {
        run.shared[id] = object.evaluate(run);
      }
      return run.shared[id];
    }
  }

  /** The objects that some fields lead to, or more of them than can be recorded. */
  record Reach(Symbol[] fields, Node start) implements Node {
    @Override
    public Object evaluate(Run run) throws Throwable {
      List<Object> found = new ArrayList<>();
      addNew(found, start.evaluate(run));
      for (int i = 0; i < found.size() && i <= run.mostItems; i++) {
        for (Symbol field : fields) {
          addNew(found, field.apply(run.side, new Object[] {found.get(i)}));
        }
      }
      return found;
    }

    private static void addNew(List<Object> found, Object next) {
      for (Object known : found) {
        if (known == next) {
          return;
        }
      }
      if (next != null) {
        found.add(next);
      }
    }
  }

  record Local(int index) implements Node {
    @Override
    public Object evaluate(Run run) {
      return run.locals[index];
    }
  }
}
