package mantic.worker;

import java.lang.reflect.Method;
import java.util.regex.Pattern;

/** One call of a double or a callback. */
final class Interaction {
  /**
   * A method that gives a value counts as a query unless its name says otherwise. To take a query
   * for a command would be a false alarm, while a missed command leaves the member unexplored.
   */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(ack|add|append|apply(?=[A-Z])|approve|assign|book|cancel|capture|charge|clear|close"
              + "|commit|create(?![A-Z])|credit|debit|decrement|delete|deliver|deposit|disable"
              + "|dispatch|emit|enable"
              + "|enqueue|evict|execute(?!Query)|expire|flush|getAnd\\w+|grant|increment|insert"
              + "|invalidate|lock|mark|merge|move|notify|offer|patch|pay|persist|post|publish|push"
              + "|put|record|refund|register|reject|release|remove|replace|reserve|resume|revoke|rollback"
              + "|save|schedule|send|set|start|stop|store|submit|transfer|unlock|update|upload"
              + "|upsert|withdraw|write)([A-Z].*)?");

  final ProxyHandler target;
  final Method method;
  final Object[] arguments;

  /** The state of the arguments at the time. */
  final long digest;

  final boolean isInCall;
  boolean isAnswered = true;
  Object answer;

  Interaction(ProxyHandler target, Method method, Object[] arguments) {
    this.target = target;
    this.method = method;
    this.arguments = arguments;
    digest = target.run.digestOf(arguments);
    isInCall = target.run.isInCall;
    if (target.id != ProxyHandler.UNWATCHED || target instanceof TestDouble) {
      target.run.interactions.add(this);
    }
  }

  String name() {
    return method.getName();
  }

  /** The same in both versions for the same method of the same object. */
  String key() {
    return target.id + " " + name();
  }

  /** Such as {@code setString(1, a)}, whose order among its like does not matter. */
  boolean setsByKey() {
    return name().startsWith("set") && arguments.length > 1;
  }

  boolean isCommand() {
    return method.getReturnType() == void.class || COMMAND.matcher(name()).matches();
  }
}
