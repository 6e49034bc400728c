import java.util.Arrays;

/** What the exported tests of this package share. */
class OracleSupport extends OracleForms {
  interface Call {
    void run() throws Throwable;
  }

  /** As {@code String.valueOf}, but with the content of arrays. */
  static String shown(Object value) {
    String wrapped = Arrays.deepToString(new Object[] {value});
    return wrapped.substring(1, wrapped.length() - 1);
  }

  /** Null if it returns. */
  static Exception thrownBy(Call call) throws Throwable {
    try {
      call.run();
      return null;
    } catch (Exception thrown) {
      return thrown;
    }
  }

  /** A condition that throws is not true. */
  static boolean isTrue(Evaluation condition) throws Throwable {
    try {
      return (Boolean) condition.value();
    } catch (Exception undefined) {
      return false;
    }
  }

  static void check(boolean holds, String oracle) {
    if (!holds) {
      throw new AssertionError(oracle);
    }
  }
}
