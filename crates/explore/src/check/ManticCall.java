import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Makes one call of a member, with its oracles around it. */
abstract class ManticCall extends OracleJudge {
  private static final char RETURNED = 'r';
  private static final char THREW = 't';
  private static final int ALL = -1;
  private static int selected = ALL;
  private static Throwable lastThrown;

  /** Null for invariants, whose one argument is the object. */
  private final Executable member;

  ManticCall(Executable member, int oracles, Object[] arguments) {
    super(oracles, arguments);
    this.member = member;
  }

  /** The next call has this oracle alone, so that no other can have touched its objects. */
  public static int select(int oracle) {
    selected = oracle;
    return oracle;
  }

  /** The class of what the last call threw, or null. */
  public static String lastThrown() {
    return lastThrown == null ? null : lastThrown.getClass().getName().replace('$', '.');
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
    lastThrown = thrown;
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
      lines.append(valueOf(part)).append('\n');
    }
    return lines.toString();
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
}
