import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** One call of a member, with its oracles around it. A generated subclass supplies them. */
abstract class ManticCall extends Formulas {
  static final char SILENT = '-';
  static final char HELD = 'h';
  static final char FALSE = 'f';
  static final char UNDEFINED = 'u';

  private static final char RETURNED = 'r';
  private static final char THREW = 't';
  private static final int ALL = -1;
  private static final int LONGEST_VALUE = 160;
  private static int selected = ALL;

  final OldValues old = new OldValues();

  /** The receiver comes first. */
  final Object[] arguments;

  /** For each oracle, whether what it asks of the moment before the call was so. */
  final boolean[] applies;

  Throwable thrown;
  private Object returned;
  private Throwable undefinedBy;

  /** Null for invariants, whose one argument is the object. */
  private final Executable member;

  ManticCall(Executable member, int oracles, Object[] arguments) {
    this.member = member;
    this.arguments = arguments;
    applies = new boolean[oracles];
  }

  abstract void prepare(int oracle) throws Throwable;

  abstract char judge(int oracle) throws Throwable;

  /** The next call has this oracle alone, so that no other can have touched its objects. */
  public static int select(int oracle) {
    selected = oracle;
    return oracle;
  }

  static Executable member(String owner, String name, String descriptor) {
    try {
      Class<?> type = type(owner);
      Class<?>[] parameters =
          MethodType.fromMethodDescriptorString(descriptor, ManticCall.class.getClassLoader())
              .parameterArray();
      Executable member =
          name.equals("<init>")
              ? type.getDeclaredConstructor(parameters)
              : type.getDeclaredMethod(name, parameters);
      member.trySetAccessible();
      return member;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** A letter for each oracle, or for the one that was selected, and one for how the call ended. */
  final String verdicts() throws Throwable {
    int only = selected;
    selected = ALL;
    int first = only == ALL ? 0 : only;
    char[] verdicts = new char[only == ALL ? applies.length : 1];
    for (int at = 0; at < verdicts.length; at++) {
      prepare(first + at);
    }
    call();
    for (int at = 0; at < verdicts.length; at++) {
      verdicts[at] = judge(first + at);
    }
    return new String(verdicts) + (thrown == null ? RETURNED : THREW);
  }

  /** The letters for one oracle, and what its formula threw if it is undefined. */
  final String verdict(int oracle) throws Throwable {
    select(oracle);
    String verdict = verdicts();
    return verdict.charAt(0) == UNDEFINED
        ? verdict + undefinedBy.getClass().getSimpleName()
        : verdict;
  }

  /** Makes the call, and gives a line with the value of each part of a formula. */
  final String values(Evaluation... parts) throws Throwable {
    call();
    StringBuilder lines = new StringBuilder();
    for (Evaluation part : parts) {
      try {
        lines.append(shown(part.value()));
      } catch (Exception undefined) {
        // An empty line says that it has no value.
      }
      lines.append('\n');
    }
    return lines.toString();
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

  private void call() throws Throwable {
    if (member == null && arguments[0] == null) {
      throw new IllegalArgumentException("a factory gave no object for the invariants to speak of");
    }
    try {
      if (member instanceof Constructor<?> constructor) {
        returned = constructor.newInstance(arguments);
      } else if (member instanceof Method method && Modifier.isStatic(method.getModifiers())) {
        returned = method.invoke(null, arguments);
      } else if (member instanceof Method method) {
        returned = method.invoke(arguments[0], Arrays.copyOfRange(arguments, 1, arguments.length));
      }
    } catch (InvocationTargetException e) {
      thrown = ofItsOwnAccord(e.getCause());
    }
  }

  /** A call that ran out of something, or lacks a class, says nothing about an oracle. */
  private static Throwable ofItsOwnAccord(Throwable failure) throws Throwable {
    if (failure instanceof VirtualMachineError || failure instanceof LinkageError) {
      throw failure;
    }
    return failure;
  }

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
}
