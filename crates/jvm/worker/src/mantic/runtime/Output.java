package mantic.runtime;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Standard output, which is dropped. What a call prints, rather than logs, is hashed first. */
public final class Output {
  private static PrintStream silent;
  private static PrintStream hashing;
  private static long hash;

  private Output() {}

  static void silence() {
    silent = new PrintStream(OutputStream.nullOutputStream());
    hashing = new PrintStream(new Hasher(), false, StandardCharsets.UTF_8);
    System.setOut(silent);
  }

  /** What code that is no logger gets when it reads {@code System.out}. */
  public static PrintStream watched(PrintStream out) {
    return out == silent ? hashing : out;
  }

  public static void forget() {
    hash = 0;
  }

  public static long hash() {
    return hash;
  }

  private static final class Hasher extends OutputStream {
    @Override
    public void write(int next) {
      hash = hash * 31 + next + 1;
    }

    /** The stream that was closed would drop what later calls print. */
    @Override
    public void close() {
      World.disturb();
    }
  }
}
