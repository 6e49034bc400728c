package mantic.worker;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * A generated lambda. One that returns nothing keeps its first arguments, which a witness shows.
 */
final class Callback extends ProxyHandler {
  final List<Object> received = new ArrayList<>();
  private final Run run;
  private final Node body;
  private final int number;

  Callback(Run run, Node body) {
    this.run = run;
    this.body = body;
    number = ++run.lambdas;
  }

  @Override
  Object answer(Method method, Object[] arguments) throws Throwable {
    if (method.getReturnType() == void.class) {
      received.add(arguments == null ? null : arguments[0]);
      if (run.isInCall) {
        long told = run.side.digest.of(arguments, new Object[0]).common();
        run.effects.callbacks = (run.effects.callbacks * 31 + number) * 31 + told;
      }
      return null;
    }
    run.effects.supplies += run.isInCall && arguments == null ? 1 : 0;
    return run.evaluateWith(arguments, body);
  }

  @Override
  public String toString() {
    return "Lambda@" + Integer.toHexString(hashCode());
  }
}
