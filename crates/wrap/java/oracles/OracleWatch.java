package mantic.oracles;

import java.util.ArrayList;
import java.util.List;

/** The oracles of one member, or the invariants of one class, around a call that a test makes. */
abstract class OracleWatch extends OracleJudge {
  /** As its file has it. */
  static final class Oracle {
    final String text;
    final String file;
    final int line;

    Oracle(String text, String file, int line) {
      this.text = text;
      this.file = file;
      this.line = line;
    }

    boolean is(String keyword) {
      return text.startsWith(keyword);
    }
  }

  final String member;
  final Oracle[] oracles;

  /** The parameters, after a null for the receiver. */
  private final String[] names;

  OracleWatch(String member, String[] names, Oracle[] oracles, Object[] arguments) {
    super(oracles.length, arguments);
    this.member = member;
    this.names = names;
    this.oracles = oracles;
  }

  /** The values that a reader needs to see why an {@code ensures} or an invariant is false. */
  abstract String parts(int oracle) throws Throwable;

  /** The precondition that the call violates, or -1. To provoke a promised exception is valid. */
  final int violated() {
    int violated = -1;
    for (int at = oracles.length - 1; at >= 0; at--) {
      if (applies[at] && oracles[at].is("throws")) {
        return -1;
      } else if (applies[at]) {
        violated = at;
      }
    }
    return violated;
  }

  final String argumentValues() throws Throwable {
    Evaluation[] values = new Evaluation[names.length];
    for (int at = 0; at < values.length; at++) {
      Object argument = arguments[at];
      values[at] = () -> argument;
    }
    return listed(names, values);
  }

  final String whyBroken(int oracle, char verdict) throws Throwable {
    String cause = verdict == UNDEFINED ? undefinedBy.getClass().getSimpleName() : null;
    List<String> reasons = new ArrayList<>();
    if (oracles[oracle].is("throws")) {
      reasons.add(argumentValues());
      reasons.add(thrown == null ? "the call returns" : "");
    } else {
      reasons.add(parts(oracle));
    }
    reasons.add(thrown == null ? "" : "the call throws " + thrown.getClass().getSimpleName());
    reasons.add(cause == null ? "" : "the formula itself throws " + cause);
    reasons.removeIf(String::isEmpty);
    return String.join("; ", reasons);
  }

  static String listed(String[] texts, Evaluation... parts) throws Throwable {
    List<String> listed = new ArrayList<>();
    for (int at = 0; at < texts.length; at++) {
      String value = texts[at] == null ? "" : valueOf(parts[at]);
      if (!value.isEmpty()) {
        listed.add(texts[at] + " is " + value);
      }
    }
    return String.join(", ", listed);
  }
}
