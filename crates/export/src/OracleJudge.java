import java.util.Arrays;

/** The oracles of one member around one call of it. A generated subclass supplies them. */
abstract class OracleJudge extends Formulas {
  static final char SILENT = '-';
  static final char HELD = 'h';
  static final char FALSE = 'f';
  static final char UNDEFINED = 'u';

  private static final int LONGEST_VALUE = 160;

  final OldValues old = new OldValues();

  /** The receiver comes first. */
  final Object[] arguments;

  /** For each oracle, whether what it asks of the moment before the call was so. */
  final boolean[] applies;

  Object returned;
  Throwable thrown;
  Throwable undefinedBy;

  OracleJudge(int oracles, Object[] arguments) {
    this.arguments = arguments;
    applies = new boolean[oracles];
  }

  abstract void prepare(int oracle) throws Throwable;

  abstract char judge(int oracle) throws Throwable;

  final Object result() {
    if (thrown != null) {
      throw new IllegalStateException("the call threw");
    }
    return returned;
  }

  /** A guard need not be defined on a call that throws, as it may well do for that very reason. */
  final boolean isBrokenBy(Throwable failure, boolean isInClaim) throws Throwable {
    undefinedBy = ofItsOwnAccord(failure);
    return isInClaim || thrown == null;
  }

  /** A call that ran out of something, or lacks a class, says nothing about an oracle. */
  static Throwable ofItsOwnAccord(Throwable failure) throws Throwable {
    if (failure instanceof VirtualMachineError || failure instanceof LinkageError) {
      throw failure;
    }
    return failure;
  }

  /** On one line. It is empty if the part has no value. */
  static String valueOf(Evaluation part) throws Throwable {
    try {
      return shown(part.value());
    } catch (Exception undefined) {
      return "";
    }
  }

  private static String shown(Object value) {
    String wrapped = Arrays.deepToString(new Object[] {value});
    String text = wrapped.substring(1, wrapped.length() - 1);
    if (text.length() > LONGEST_VALUE) {
      text = text.substring(0, LONGEST_VALUE) + "...";
    }
    text = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    if (value instanceof CharSequence) {
      return '"' + text.replace("\"", "\\\"") + '"';
    }
    // An identity hash would differ in each run.
    return value instanceof Character
        ? "'" + text + "'"
        : text.replaceAll("(?:\\w+\\.)*+([\\w$]+)@[0-9a-f]+", "a $1");
  }
}
