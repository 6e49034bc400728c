package mantic.oracles;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** Reports invalid tests and possible bugs: each once for a line of a test and an oracle. */
final class OracleFindings {
  private static final int FORMAT = 1;

  /** Tests replace {@code System.err} to assert on it, and Surefire's is gone before the end. */
  private static final PrintStream ERRORS =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true);

  private static final LongAdder CALLS = new LongAdder();
  private static final Set<String> SAID = new HashSet<>();
  private static final Map<String, Integer> COUNTS = new HashMap<>();

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(OracleFindings::summarise));
    } catch (IllegalStateException alreadyEnding) {
      // Only the summary is lost.
    }
  }

  private OracleFindings() {}

  /** Surefire sets properties only after an agent has started, so none is read early. */
  static boolean failsTests() {
    return !"false".equals(System.getProperty("mantic.fail"));
  }

  static void countCall() {
    CALLS.increment();
  }

  /** Gives what a test may fail with, whose trace starts at the test's line. */
  static synchronized AssertionError add(String kind, OracleWatch watch, int at, String values) {
    OracleWatch.Oracle oracle = watch.oracles[at];
    StackTraceElement[] trace = fromTest(new Throwable().getStackTrace());
    String test = trace.length == 0 ? "a test" : trace[0].toString();
    String place = oracle.file == null ? "" : String.format("    %s:%s", oracle.file, oracle.line);
    String details = values.isEmpty() ? "" : "\n  " + values;
    String what = String.format("%s: %s%s%s", watch.member, oracle.text, place, details);
    if (SAID.add(test + watch.member + oracle.text)) {
      COUNTS.merge(kind, 1, Integer::sum);
      say(String.format("%s at %s%n  %s", kind, test, what));
      append(
          String.format(
              "{\"format\": %s, \"kind\": %s, \"test\": %s, \"member\": %s, \"oracle\": %s,"
                  + " \"file\": %s, \"line\": %s, \"values\": %s}\n",
              FORMAT,
              json(kind),
              json(test),
              json(watch.member),
              json(oracle.text),
              json(oracle.file),
              oracle.file == null ? null : oracle.line,
              json(values)));
    }
    AssertionError failure = new AssertionError(kind + " in " + printable(what));
    failure.setStackTrace(trace);
    return failure;
  }

  static void warn(String member, Throwable failure) {
    skip(member, failure + (failure instanceof VirtualMachineError ? "" : ". Run mantic again."));
  }

  static synchronized void skip(String member, String cause) {
    if (SAID.add(member)) {
      say("the oracles of " + member + " were skipped on a call: " + cause);
    }
  }

  /** Below the frames of {@link OracleCall} lies that of the method which wraps the call. */
  private static StackTraceElement[] fromTest(StackTraceElement[] trace) {
    for (int at = 0; at + 2 < trace.length; at++) {
      if (trace[at].getClassName().equals(OracleCall.class.getName())
          && trace[at].getMethodName().matches("begin|returned|threw")) {
        return Arrays.copyOfRange(trace, at + 2, trace.length);
      }
    }
    return trace;
  }

  private static synchronized void summarise() {
    long calls = CALLS.sum();
    String found = counted("possible bug") + ", " + counted("invalid test");
    say(
        calls == 0
            ? "no test called a member that has oracles"
            : "oracles watched " + calls + (calls == 1 ? " call: " : " calls: ") + found);
  }

  private static String counted(String kind) {
    int count = COUNTS.getOrDefault(kind, 0);
    return count + " " + kind + (count == 1 ? "" : "s");
  }

  private static void say(String text) {
    ERRORS.println("mantic: " + printable(text));
  }

  /** In one write, since several JVMs may share the file. */
  private static void append(String line) {
    String file = System.getProperty("mantic.findings");
    if (file == null) {
      return;
    }
    try (OutputStream out = new FileOutputStream(file, true)) {
      out.write(line.getBytes(StandardCharsets.UTF_8));
    } catch (IOException failure) {
      say("cannot write the findings: " + failure.getMessage() + ". Check -Dmantic.findings.");
    }
  }

  /** A value must not steer the terminal. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\r\n]]", "?");
  }

  private static String json(String text) {
    if (text == null) {
      return "null";
    }
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      boolean isPlain = c >= ' ' && c <= '~';
      quoted.append(c == '"' || c == '\\' ? "\\" : "");
      quoted.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
    }
    return quoted.append('"').toString();
  }
}
