package mantic.worker;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** A generated lambda. One that returns nothing keeps its first arguments, its only effect. */
final class Callback extends ProxyHandler {
  final List<Object> received = new ArrayList<>();
  private final Run run;
  private final Node body;

  Callback(Run run, Node body) {
    this.run = run;
    this.body = body;
  }

  @Override
  Object answer(Method method, Object[] arguments) throws Throwable {
    if (method.getReturnType() == void.class) {
      received.add(arguments == null ? null : arguments[0]);
      return null;
    }
    return run.evaluateWith(arguments, body);
  }

  @Override
  public String toString() {
    return "Lambda@" + Integer.toHexString(hashCode());
  }
}
