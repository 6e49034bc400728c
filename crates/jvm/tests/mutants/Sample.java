import java.io.StringReader;
import java.util.*;
import java.util.function.IntSupplier;
import java.util.logging.Logger;

public class Sample {
  //: ints(7, 2)
  //:  replaced + with -: `[5, 5, 14, 3, 1, -7]`
  //:  replaced - with +: `[9, 9, 14, 3, 1, -7]`
  //:  replaced * with /: `[9, 5, 3, 3, 1, -7]`
  //:  replaced / with *: `[9, 5, 14, 14, 1, -7]`
  //:  replaced % with *: `[9, 5, 14, 3, 14, -7]`
  //:  removed the minus sign: `[9, 5, 14, 3, 1, 7]`
  //:  returned null: Some(Null)
  public static int[] ints(int a, int b) {
    return new int[] {a + b, a - b, a * b, a / b, a % b, -a};
  }

  //: bits(-8, 33)
  //:  replaced << with >>: `[-4, -4, 2147483644, 32, -7, -39]`
  //:  replaced >> with <<: `[-16, -16, 2147483644, 32, -7, -39]`
  //:  replaced >>> with <<: `[-16, -4, -16, 32, -7, -39]`
  //:  replaced & with |: `[-16, -4, 2147483644, -7, -7, -39]`
  //:  replaced | with &: `[-16, -4, 2147483644, 32, 32, -39]`
  //:  replaced ^ with &: `[-16, -4, 2147483644, 32, -7, 32]`
  //:  returned null: Some(Null)
  public static int[] bits(int a, int b) {
    return new int[] {a << b, a >> b, a >>> b, a & b, a | b, a ^ b};
  }

  //: wide(3, 33)
  //:  replaced << with >>: `0 -1.0 -1.5`
  //:  replaced / with * (1 of 2): `25769803776 -9.0 -1.5`
  //:  removed the minus sign: `25769803776 -1.0 1.5`
  //:  replaced / with * (2 of 2): `25769803776 -1.0 -6.0`
  //:  returned "": ``
  public static String wide(int a, int b) {
    return ((long) a << b) + " " + a / -3f + " " + -(double) a / 2;
  }

  //: product(4, 0)
  //:  replaced * with /: throws java.lang.ArithmeticException
  //:  returned 0: reached
  public static long product(int a, int b) {
    return (long) a * b * -1;
  }

  //: less(1, 1)
  //:  moved the boundary of the comparison: `true`
  //:  negated the condition: `true`
  //:  returned false: reached
  //:  returned true: `true`
  //: less(1, 2)
  //:  moved the boundary of the comparison: reached
  //:  negated the condition: `false`
  //:  returned false: `false`
  //:  returned true: reached
  public static boolean less(int a, int b) {
    return a < b;
  }

  //: references(0)
  //:  negated the condition: `false`
  //:  negated the condition (1 of 2): `false`
  //:  negated the condition (2 of 2): not reached
  //:  returned false: `false`
  //:  returned true: not reached
  public static Boolean references(int a) {
    Object chosen = a == 0 ? null : List.of();
    if (chosen == null
        || chosen == "") {
      return true;
    }
    return Boolean.FALSE;
  }

  //: empties(1)
  //:  returned an empty list: `[]`
  public static List<Integer> empties(int a) {
    switch (a) {
      case 0:
        return Collections.emptyList();
      default:
        return List.of(a);
    }
  }

  //: halvings(4)
  //:  moved the boundary of the comparison: stopped by Steps
  //:  negated the condition: `0`
  //:  replaced / with *: `29`
  //:  replaced the increment 1 with -1: `-3`
  //:  returned 0: `0`
  public static int halvings(int n) {
    int count = 0;
    while (n > 0) {
      n /= 2;
      count++;
    }
    return count;
  }

  // A mutant that takes long is not yet endless.
  //: slow(100000)
  //:  negated the condition: `100000`
  //:  returned 0: reached
  public static int slow(int n) {
    int count = 0;
    for (int ignored : new int[n != 100000 ? n : 0]) {
      count = n;
    }
    return count;
  }

  interface Marker {
    default void mark(List<String> log) {
      log.clear();
    }
  }

  static class Base implements Marker {
    void note(List<String> log, long a, double b) {
      log.add(a + " " + b);
    }
  }

  static class Derived extends Base {
    @Override
    void note(List<String> log, long a, double b) {
      mark(log);
      super.note(log, a, b);
    }
  }

  //: calls(1)
  //:  removed the call of note: `[start]`
  //:  returned null: Some(Null)
  //:  removed the call of mark: `[start, 1 2.0]`
  //:  removed the call of note: `[]`
  //:  removed the call of clear: `[start, 1 2.0]`
  public static Object calls(int a) {
    List<String> log = new ArrayList<>(List.of("start"));
    new Derived().note(log, a, 2);
    return log;
  }

  //: lambda(5)
  //:  returned 0: `0`
  //:  replaced + with -: `4`
  //:  returned 0: `0`
  public static int lambda(int a) {
    IntSupplier next = () -> a + 1;
    return next.getAsInt();
  }

  enum Colour {
    RED
  }

  record Point(int x) {}

  // Nothing here but the last line is worth a mutant.
  //: plumbing(1)
  //:  returned "": ``
  public static String plumbing(int a) throws Exception {
    assert a > 0 && a < 9;
    Logger.getGlobal().finest("got " + (a + 1));
    String last = "";
    for (Colour colour : Colour.values()) {
      last = colour.name();
    }
    for (String word : List.of("Aa", "BB")) {
      switch (word) {
        case "Aa", "BB", "c" -> last = word;
        default -> last = "?";
      }
    }
    try (StringReader reader = Optional.of(new StringReader(last)).get()) {
      last = new Point(new Point(a).x()).toString();
    }
    return last;
  }

  //: counted(3)
  //:  moved the boundary of the comparison: `6`
  //:  negated the condition: `0`
  //:  replaced + with -: `-3`
  //:  returned 0: `0`
  public static int counted(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
      sum += i;
    }
    return sum;
  }

  // Both copies of the block have the one mutant.
  //: lastly(1)
  //:  replaced * with /: `[2]`
  //:  returned null: Some(Null)
  //: lastly(-1)
  //:  replaced * with /: `[2]`
  //:  returned null: Some(Null)
  public static int[] lastly(int a) {
    int[] box = {4};
    try {
      try {
        Objects.checkIndex(a, 2);
      } finally {
        box[0] *= 2;
      }
    } catch (IndexOutOfBoundsException expected) {
      // The block has run.
    }
    return box;
  }

  private static int base = 10;

  // Two mutants leave `base` changed, which the later ones must not see.
  //: spoiling(1)
  //:  replaced + with -: `18`
  //:  replaced - with +: infected
  //:  replaced * with /: `5`
  //:  returned 0: `0`
  public static int spoiling(int a) {
    base += a;
    int seen = base;
    base -= a;
    seen *= 2;
    return seen;
  }

  private static final Map<Integer, Integer> SUCCESSORS = new HashMap<>();

  // The run that finds the mutants fills the cache, which must not hide them.
  //: cached(5)
  //:  returned 0: `0`
  //:  replaced + with -: `4`
  //:  returned 0: `0`
  public static int cached(int a) {
    return SUCCESSORS.computeIfAbsent(a, key -> key + 1);
  }

  static class Table {
    static final int[] SQUARES = {square(2), unused(3)};

    static int square(int n) {
      return n * n;
    }

    private static int unused(int n) {
      return -n;
    }
  }

  // The negated condition has the table filled, which no mutant may touch.
  //: initialising(3)
  //:  moved the boundary of the comparison: reached
  //:  negated the condition: `4`
  //:  returned 0: `0`
  //:  replaced * with /: `1`
  //:  returned 0: `0`
  public static int initialising(int a) {
    return a > 0 ? Table.square(a) : Table.SQUARES[0];
  }

  private static int ticket;

  // An answer that changes by itself says nothing of a mutant.
  //: unsteady()
  //:  replaced + with -: not reached
  //:  returned 0: not reached
  public static int unsteady() {
    return ++ticket;
  }

  //: constants(2, -3) with wrong values
  //:  replaced parameter 1 with parameter 2: `-30 2 5.0 x`
  //:  replaced 10 with 11: `22 2 5.0 x`
  //:  replaced parameter 2 with parameter 1: `20 1 5.0 x`
  //:  removed the call of abs: `20 -4 5.0 x`
  //:  replaced 1 with 0: `20 3 5.0 x`
  //:  replaced 5.0 with 6.0: `20 2 6.0 x`
  //:  replaced -inf with 0.0: infected
  //:  removed the call of max: reached
  //:  added an X to " x": `20 2 5.0 xX`
  //:  removed the call of trim: `20 2 5.0  x`
  public static String constants(int a, int b) {
    String text = a * 10 + " " + (Math.abs((long) b) - 1L);
    return text + " " + Math.max(5f, Float.NEGATIVE_INFINITY) + " " + " x".trim();
  }

  //: listed(4) with wrong values
  //:  removed the call of add: `[]`
  public static List<Integer> listed(int a) {
    List<Integer> list = new ArrayList<>();
    list.add(a);
    return list;
  }

  //: spans(3, 5) with wrong values
  //:  replaced parameter 1 with parameter 2: infected
  //:  replaced parameter 2 with parameter 1: `6`
  //:  replaced 9 with 10: `5`
  //:  replaced 25 with 26: infected
  //:  replaced parameter 1 with parameter 2: `20`
  //:  removed the assignment to from: `-5`
  //:  replaced parameter 2 with parameter 1: `6`
  //:  removed the assignment to to: `9`
  //:  replaced parameter 1 with this: `-2`
  //:  replaced the field from with to: `20`
  //:  replaced this with parameter 1: `-16`
  //:  replaced the field to with from: `6`
  public static long spans(int a, int b) {
    return new Span(a, b).gap(new Span(9, 25));
  }

  static final class Span {
    final long from;
    final long to;

    Span(long from, long to) {
      this.from = from;
      this.to = to;
    }

    long gap(Span next) {
      return next.from - to;
    }
  }
}
