package mantic.runtime;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Standard output. What a call prints is kept for a comparison, and what it logs is dropped. */
public final class Output {
  private static final int MOST_BYTES = 1 << 16;
  private static final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private static final PrintStream kept = new Unclosed(new Keeper());
  private static final PrintStream silent = new Unclosed(OutputStream.nullOutputStream());

  private Output() {}

  static void silence() {
    System.setOut(silent);
    System.setErr(silent);
  }

  /** What code that is no logger gets when it reads {@code System.out}. */
  public static PrintStream watched(PrintStream out) {
    return out == silent ? kept : out;
  }

  /** What was printed since this was last asked. */
  public static String take() {
    String text = printed.size() == 0 ? "" : printed.toString(StandardCharsets.UTF_8);
    printed.reset();
    return text;
  }

  /** Later calls must still be able to print. */
  private static final class Unclosed extends PrintStream {
    Unclosed(OutputStream out) {
      super(out, false, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {}
  }

  private static final class Keeper extends OutputStream {
    @Override
    public void write(int next) {
      // After an exit, nothing more would be printed.
      if (printed.size() < MOST_BYTES && Guard.stopOf(null) == null) {
        printed.write(next);
      }
    }
  }
}
