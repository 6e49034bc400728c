package mantic.oracles;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One call that a test makes. The test's own code calls the member, between two calls of this. */
public final class OracleCall {
  private static final OracleCall UNWATCHED = new OracleCall(null, Collections.emptyList());

  /** An oracle may run the test's code, such as a comparator, whose calls are then not watched. */
  private static final ThreadLocal<Boolean> IS_JUDGING = ThreadLocal.withInitial(() -> false);

  private final List<OracleWatch> watches = new ArrayList<>();
  private final List<OracleIndex.Entry> entries;
  private final Object receiver;

  private OracleCall(Object receiver, List<OracleIndex.Entry> entries) {
    this.receiver = receiver;
    this.entries = entries;
  }

  /**
   * The member is {@code name(types)}, and the receiver is the first argument. A static method or a
   * constructor has none, and its class stands before its name.
   */
  public static OracleCall begin(String member, boolean hasReceiver, Object[] arguments) {
    Object receiver = hasReceiver ? arguments[0] : null;
    if (hasReceiver && receiver == null || IS_JUDGING.get()) {
      return UNWATCHED;
    }
    List<OracleIndex.Entry> entries = OracleIndex.find(member, receiver);
    if (entries.isEmpty()) {
      return UNWATCHED;
    }
    OracleCall call = new OracleCall(receiver, entries);
    OracleFindings.countCall();
    return call.judging(() -> call.prepare(arguments)) ? call : UNWATCHED;
  }

  public void returned(Object result) {
    end(result, null);
  }

  public void threw(Throwable thrown) {
    if (!(thrown instanceof VirtualMachineError || thrown instanceof LinkageError)) {
      end(null, thrown);
    }
  }

  /** Whether the call is valid. */
  private boolean prepare(Object[] arguments) throws Throwable {
    for (OracleIndex.Entry entry : entries) {
      OracleWatch watch = entry.watch.newInstance((Object) arguments);
      for (int at = 0; at < watch.oracles.length; at++) {
        watch.prepare(at);
      }
      int violated = watch.violated();
      if (violated >= 0) {
        OracleFindings.add("invalid test", watch, violated, watch.argumentValues());
        return false;
      }
      watches.add(watch);
    }
    return true;
  }

  private void end(Object result, Throwable thrown) {
    List<AssertionError> bugs = new ArrayList<>();
    if (this != UNWATCHED) {
      judging(() -> judge(result, thrown, bugs));
    }
    if (!bugs.isEmpty() && OracleFindings.failsTests()) {
      bugs.get(0).initCause(thrown);
      throw bugs.get(0);
    }
  }

  private boolean judge(Object result, Throwable thrown, List<AssertionError> bugs)
      throws Throwable {
    for (OracleIndex.Entry entry : entries) {
      Object object = entry.isConstructor ? result : receiver;
      Constructor<? extends OracleWatch> invariants = entry.invariants;
      if (object != null && thrown == null && invariants != null) {
        watches.add(invariants.newInstance((Object) new Object[] {object}));
      }
    }
    for (OracleWatch watch : watches) {
      watch.returned = result;
      watch.thrown = thrown;
      for (int at = 0; at < watch.oracles.length; at++) {
        char verdict = watch.oracles[at].is("requires") ? OracleJudge.SILENT : watch.judge(at);
        if (verdict == OracleJudge.FALSE || verdict == OracleJudge.UNDEFINED) {
          bugs.add(OracleFindings.add("possible bug", watch, at, watch.whyBroken(at, verdict)));
        }
      }
    }
    return true;
  }

  /** Oracles that cannot be run must not fail a test. */
  private boolean judging(Formulas.Evaluation work) {
    IS_JUDGING.set(true);
    try {
      return (Boolean) work.value();
    } catch (Throwable failure) {
      OracleFindings.warn(entries.get(0).member, failure);
      return false;
    } finally {
      IS_JUDGING.set(false);
    }
  }
}
