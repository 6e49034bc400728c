package mantic.worker;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import mantic.runtime.Guard;

/** A generated lambda. One that returns nothing keeps its first arguments, its only effect. */
final class Callback implements InvocationHandler {
  final List<Object> received = new ArrayList<>();
  private final Run run;
  private final Node body;

  Callback(Run run, Node body) {
    this.run = run;
    this.body = body;
  }

  /** The callback behind {@code object}, or null. */
  static Callback of(Object object) {
    boolean isProxy = object instanceof Proxy && Proxy.isProxyClass(object.getClass());
    return isProxy && Proxy.getInvocationHandler(object) instanceof Callback it ? it : null;
  }

  Object as(Class<?> type) {
    return Proxy.newProxyInstance(run.side.loader, new Class<?>[] {type}, this);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    // An endless stream of the JDK's may run no other counted code.
    Guard.loop();
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> "Lambda@" + Integer.toHexString(System.identityHashCode(proxy));
      };
    } else if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    } else if (method.getReturnType() == void.class) {
      received.add(arguments == null ? null : arguments[0]);
      return null;
    }
    return run.evaluateWith(arguments, body);
  }
}
