package mantic.runtime;

import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What mutated code calls in place of its own instructions. Each of these does what the instruction
 * did, unless the mutant whose number it is given is the active one.
 */
public final class Mutants {
  /** The number of a mutant that does not exist, and so is never active. */
  public static final int ABSENT = 0;

  public static final int NONE = -1;

  /** No mutant is active, but each notes whether it was reached and would have changed a value. */
  public static final int TRACE = -2;

  /** A condition is the set of the orders of its operands in which it holds. */
  public static final int LESS = 1;

  public static final int EQUAL = 2;
  public static final int GREATER = 4;

  /** Operations, in the order of their opcodes. */
  public static final int ADD = 0;

  private static final int SUBTRACT = 1;
  private static final int MULTIPLY = 2;
  private static final int DIVIDE = 3;
  private static final int REMAINDER = 4;
  public static final int SHIFT_LEFT = 5;
  private static final int SHIFT_RIGHT = 6;
  private static final int SHIFT_UNSIGNED = 7;
  private static final int AND = 8;
  private static final int OR = 9;

  private static final int[] REPLACEMENTS = {
    SUBTRACT, ADD, DIVIDE, MULTIPLY, MULTIPLY, SHIFT_RIGHT, SHIFT_LEFT, SHIFT_LEFT, OR, AND, AND
  };

  public static int active = NONE;

  /** The one mutant that applies in initialisers too, on classes that are loaded just for it. */
  public static int lasting = NONE;

  /** Set when the instruction of the active mutant runs. */
  public static boolean hasRun;

  /** For each mutant, the last trace that reached it, and the last that it would have changed. */
  private static int[] reachedIn = {0};

  private static int[] infectedIn = {0};
  private static int trace;

  private Mutants() {}

  /** Gives out so many consecutive numbers, and tells the first. */
  public static int number(int count) {
    int first = reachedIn.length;
    reachedIn = Arrays.copyOf(reachedIn, first + count);
    infectedIn = Arrays.copyOf(infectedIn, first + count);
    return first;
  }

  public static void startTrace() {
    trace++;
  }

  public static boolean wasReached(int mutant) {
    return reachedIn[mutant] == trace;
  }

  public static boolean wasInfected(int mutant) {
    return infectedIn[mutant] == trace;
  }

  static boolean matters(int mutant) {
    return active == mutant || active == TRACE;
  }

  /** A class is initialised only once, so a mutant must leave no trace there. */
  static boolean applies(int mutant, boolean infects) {
    if (Guard.isInitialising() && mutant != lasting) {
      return false;
    } else if (active == TRACE) {
      reachedIn[mutant] = trace;
      infectedIn[mutant] = infects ? trace : infectedIn[mutant];
    }
    hasRun |= active == mutant;
    return active == mutant;
  }

  public static boolean skipsCall(int mutant) {
    return matters(mutant) && applies(mutant, true);
  }

  public static boolean jumps(int left, int right, int condition, int negation, int boundary) {
    int order = left < right ? LESS : left == right ? EQUAL : GREATER;
    boolean isNegated = matters(negation) && applies(negation, true);
    boolean isMoved = matters(boundary) && applies(boundary, order == EQUAL) && order == EQUAL;
    return ((condition & order) != 0) != (isNegated || isMoved);
  }

  public static boolean jumps(Object left, Object right, int condition, int negation) {
    return jumps(left == right ? 0 : 1, 0, condition, negation, ABSENT);
  }

  public static int increment(int value, int by, int mutant) {
    return matters(mutant) && applies(mutant, by != 0) ? value - by : value + by;
  }

  public static int negate(int value, int mutant) {
    return matters(mutant) && applies(mutant, value != -value) ? value : -value;
  }

  public static long negate(long value, int mutant) {
    return matters(mutant) && applies(mutant, value != -value) ? value : -value;
  }

  public static float negate(float value, int mutant) {
    return matters(mutant) && applies(mutant, !Float.isNaN(value)) ? value : -value;
  }

  public static double negate(double value, int mutant) {
    return matters(mutant) && applies(mutant, !Double.isNaN(value)) ? value : -value;
  }

  public static int math(int left, int right, int operation, int mutant) {
    // A long holds every result, once a shift is told that it has only 32 bits.
    boolean isShift = operation >= SHIFT_LEFT && operation <= SHIFT_UNSIGNED;
    long wide = operation == SHIFT_UNSIGNED ? Integer.toUnsignedLong(left) : left;
    return (int) math(wide, isShift ? right & 31 : (long) right, operation, mutant);
  }

  public static long math(long left, long right, int operation, int mutant) {
    if (matters(mutant)) {
      int other = REPLACEMENTS[operation];
      boolean mayThrow = right == 0 && operation >= MULTIPLY && operation <= REMAINDER;
      boolean infects = mayThrow || compute(left, right, operation) != compute(left, right, other);
      return compute(left, right, applies(mutant, infects) ? other : operation);
    }
    return compute(left, right, operation);
  }

  /** A double has over twice the digits of a float, so rounding twice changes nothing. */
  public static float math(float left, float right, int operation, int mutant) {
    return (float) math((double) left, (double) right, operation, mutant);
  }

  public static double math(double left, double right, int operation, int mutant) {
    double original = compute(left, right, operation);
    return matters(mutant)
        ? replace(original, compute(left, right, REPLACEMENTS[operation]), mutant)
        : original;
  }

  private static long compute(long left, long right, int operation) {
    return switch (operation) {
      case ADD -> left + right;
      case SUBTRACT -> left - right;
      case MULTIPLY -> left * right;
      case DIVIDE -> left / right;
      case REMAINDER -> left % right;
      case SHIFT_LEFT -> left << right;
      case SHIFT_RIGHT -> left >> right;
      case SHIFT_UNSIGNED -> left >>> right;
      case AND -> left & right;
      case OR -> left | right;
      default -> left ^ right;
    };
  }

  private static double compute(double left, double right, int operation) {
    return switch (operation) {
      case ADD -> left + right;
      case SUBTRACT -> left - right;
      case MULTIPLY -> left * right;
      case DIVIDE -> left / right;
      default -> left % right;
    };
  }

  public static int replace(int value, int other, int mutant) {
    return matters(mutant) && applies(mutant, value != other) ? other : value;
  }

  public static long replace(long value, long other, int mutant) {
    return matters(mutant) && applies(mutant, value != other) ? other : value;
  }

  public static float replace(float value, float other, int mutant) {
    return matters(mutant) && applies(mutant, Float.compare(value, other) != 0) ? other : value;
  }

  public static double replace(double value, double other, int mutant) {
    return matters(mutant) && applies(mutant, Double.compare(value, other) != 0) ? other : value;
  }

  public static Object substitute(Object value, Object other, int mutant) {
    if (!matters(mutant)) {
      return value;
    }
    boolean isAlike = value == other || value instanceof String && value.equals(other);
    return applies(mutant, !isAlike) ? other : value;
  }

  /** The other value is named as {@code true}, {@code false}, {@code null} or by its class. */
  public static Object replace(Object value, String name, int mutant) {
    if (!matters(mutant)) {
      return value;
    }
    Object other = valueNamed(name);
    return applies(mutant, value != other) ? other : value;
  }

  private static Object valueNamed(String name) {
    return switch (name) {
      case "null" -> null;
      case "true" -> true;
      case "false" -> false;
      case "java/lang/String" -> "";
      case "java/lang/Character" -> (char) 0;
      case "java/lang/Short" -> (short) 0;
      case "java/lang/Integer" -> 0;
      case "java/lang/Long" -> 0L;
      case "java/lang/Float" -> 0F;
      case "java/lang/Double" -> 0D;
      case "java/util/Optional" -> Optional.empty();
      case "java/util/stream/Stream" -> Stream.empty();
      case "java/util/Set" -> Collections.emptySet();
      case "java/util/Map" -> Collections.emptyMap();
      default -> Collections.emptyList();
    };
  }
}
