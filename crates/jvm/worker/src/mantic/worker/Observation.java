package mantic.worker;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import mantic.runtime.Reads;
import mantic.runtime.Scratch;
import mantic.runtime.Stop;
import mantic.runtime.World;

/** What a caller sees of an outcome, in the words of a witness. */
record Observation(int kind, String text) {
  static final int VALUE = 0;
  static final int NULL = 1;

  /**
   * An object whose text is a message, holds an identity hash or a chance order, or is too long.
   */
  static final int UNPRINTABLE = 2;

  static final int THROWS = 3;
  static final int STOPPED = 4;

  /** The call could not be made; the text says why. */
  static final int MISFIT = 5;

  static final int LONGEST_TEXT = 10_000;

  static Observation text(Object value) {
    return new Observation(VALUE, String.valueOf(value));
  }

  /** Whether a reader could take it in, and a witness would give it again. */
  static boolean isShowable(String text) {
    return text.length() <= LONGEST_TEXT
        && !holdsIdentityHash(text)
        && !text.contains(Scratch.ROOT.getPath());
  }

  static Observation stopped(Stop stop) {
    return new Observation(
        STOPPED, stop.ordinal() + (stop == Stop.READ ? " " + Reads.refused() : ""));
  }

  /** The observation of an outcome that is not a value, or else null. */
  static Observation ofFailure(Outcome outcome) {
    if (outcome.stop() != null) {
      return stopped(outcome.stop());
    } else if (outcome.thrown() instanceof Symbol.Misfit misfit) {
      return new Observation(MISFIT, String.valueOf(misfit.getCause()));
    }
    return outcome.returned()
        ? null
        : new Observation(THROWS, outcome.thrownClass().getName().replace('$', '.'));
  }

  static Observation of(Run run, Outcome outcome) {
    return outcome.returned() ? ofValue(run, outcome.value()) : ofFailure(outcome);
  }

  static Observation ofValue(Run run, Object value) {
    if (value == null) {
      return new Observation(NULL, "null");
    }
    // To link a lambda reads the salt, which must not count against the value.
    Node printing = same -> print(value);
    int saltReads = World.saltReads;
    Outcome printed = run.guarded(printing);
    if (printed.value() instanceof String text
        && printed.returned()
        && World.saltReads == saltReads
        && !(value instanceof Throwable)
        && isShowable(text)
        && !isDefaultText(text, value)) {
      return new Observation(VALUE, text);
    }
    return new Observation(UNPRINTABLE, "");
  }

  static String print(Object value) {
    if (value == null || !value.getClass().isArray()) {
      return String.valueOf(value);
    }
    String wrapped = Arrays.deepToString(new Object[] {value});
    return wrapped.substring(1, wrapped.length() - 1);
  }

  /**
   * A class name and a hash code tell a reader nothing, even where they are steady. Nor does the
   * name of a class that callers cannot name.
   */
  private static boolean isDefaultText(String text, Object value) {
    String name = value.getClass().getName();
    boolean isHiddenName =
        !Modifier.isPublic(value.getClass().getModifiers())
            && !(value instanceof Enum)
            && name.endsWith("." + text);
    return isHiddenName
        || (text.startsWith(name) && text.substring(name.length()).matches("@[0-9a-f]+"));
  }

  /** In a searching worker every identity hash is 1. */
  private static boolean holdsIdentityHash(String text) {
    for (int at = text.indexOf("@1", 1); at >= 0; at = text.indexOf("@1", at + 1)) {
      boolean endsThere =
          at + 2 == text.length() || !Character.isLetterOrDigit(text.charAt(at + 2));
      char previous = text.charAt(at - 1);
      if (endsThere && at > 1 && (Character.isJavaIdentifierPart(previous) || previous == ';')) {
        return true;
      }
    }
    return false;
  }

  boolean isSameAs(Observation other) {
    return kind == other.kind && text.equals(other.text);
  }

  /** Whether a witness could show the two to differ. */
  boolean visiblyDiffersFrom(Observation other) {
    if (kind >= STOPPED || other.kind >= STOPPED) {
      return false;
    } else if (kind == UNPRINTABLE || other.kind == UNPRINTABLE) {
      return kind != VALUE && other.kind != VALUE && kind != other.kind;
    }
    return !isSameAs(other);
  }

  void write(Reply reply) {
    reply.putByte(kind).putText(text);
  }
}
