package mantic.oracles;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** One call that a test makes. The test's own code calls the member, between two calls of this. */
public final class OracleCall {
  private static final OracleCall UNWATCHED =
      new OracleCall(null, new Object[0], Collections.emptyList());

  /** An oracle may run the test's code, such as a comparator, whose calls are then not watched. */
  private static final ThreadLocal<Boolean> IS_JUDGING = ThreadLocal.withInitial(() -> false);

  private static final Pattern IMMUTABLE =
      Pattern.compile("java\\.(lang\\.(?!StringBu)|math\\.|time\\.)\\w+");

  private static final Set<OracleCall> RUNNING = ConcurrentHashMap.newKeySet();

  private final List<OracleWatch> watches = new ArrayList<>();
  private final List<OracleIndex.Entry> entries;
  private final Object receiver;
  private final Object[] arguments;
  private final Thread thread = Thread.currentThread();
  private boolean isValid;

  /** Another thread made a call on one of its objects meanwhile, so no oracle can speak of it. */
  private volatile boolean isOverlapped;

  private OracleCall(Object receiver, Object[] arguments, List<OracleIndex.Entry> entries) {
    this.receiver = receiver;
    this.arguments = arguments;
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
    OracleCall call = new OracleCall(receiver, arguments, entries);
    OracleFindings.countCall();
    RUNNING.add(call);
    for (OracleCall other : RUNNING) {
      if (other.thread != call.thread && other.sharesAnObjectWith(call)) {
        other.isOverlapped = true;
        call.isOverlapped = true;
      }
    }
    call.isValid = call.judging(call::prepare);
    return call;
  }

  public void returned(Object result) {
    end(result, null);
  }

  public void threw(Throwable thrown) {
    isValid &= !(thrown instanceof VirtualMachineError || thrown instanceof LinkageError);
    end(null, thrown);
  }

  private boolean sharesAnObjectWith(OracleCall other) {
    for (Object own : arguments) {
      for (Object theirs : other.arguments) {
        if (own == theirs && canChange(own)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Threads share small boxes and strings by chance. */
  private static boolean canChange(Object value) {
    return value != null
        && !(value instanceof Enum)
        && !IMMUTABLE.matcher(value.getClass().getName()).matches();
  }

  /** Whether the call is valid. */
  private boolean prepare() throws Throwable {
    for (OracleIndex.Entry entry : entries) {
      OracleWatch watch = entry.watch.newInstance((Object) arguments);
      for (int at = 0; at < watch.oracles.length; at++) {
        watch.prepare(at);
      }
      int violated = watch.violated();
      if (violated >= 0) {
        if (!isOverlapped) {
          OracleFindings.add("invalid test", watch, violated, watch.argumentValues());
        }
        return false;
      }
      watches.add(watch);
    }
    return true;
  }

  private void end(Object result, Throwable thrown) {
    List<AssertionError> bugs = new ArrayList<>();
    if (isValid) {
      judging(() -> judge(result, thrown, bugs));
    }
    RUNNING.remove(this);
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
        boolean isBroken = verdict == OracleJudge.FALSE || verdict == OracleJudge.UNDEFINED;
        if (isBroken && isOverlapped) {
          OracleFindings.skip(watch.member, "another thread used its objects meanwhile");
        } else if (isBroken) {
          String why = watch.whyBroken(at, verdict) + otherThread();
          bugs.add(OracleFindings.add("possible bug", watch, at, why));
        }
      }
    }
    return true;
  }

  /** A thread that works inside the class makes no call that could have been watched. */
  private String otherThread() {
    String owner = receiver == null ? "" : receiver.getClass().getName();
    for (Map.Entry<Thread, StackTraceElement[]> other : Thread.getAllStackTraces().entrySet()) {
      for (StackTraceElement frame : other.getValue()) {
        if (other.getKey() != thread && (frame.getClassName() + "$").startsWith(owner + "$")) {
          return "; the thread " + other.getKey().getName() + " may have changed the object";
        }
      }
    }
    return "";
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
