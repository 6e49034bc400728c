package mantic.worker;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import mantic.runtime.Guard;

/** What stands behind a made-up object of an interface, and lends it its hash code and text. */
abstract class ProxyHandler implements InvocationHandler {
  /** What stands behind {@code object}, or null if it is not made up. */
  static ProxyHandler behind(Object object) {
    boolean isProxy = object instanceof Proxy && Proxy.isProxyClass(object.getClass());
    return isProxy && Proxy.getInvocationHandler(object) instanceof ProxyHandler it ? it : null;
  }

  final Object as(Class<?> type, Side side) {
    return Proxy.newProxyInstance(side.loader, new Class<?>[] {type}, this);
  }

  /** Answers a call of an abstract method. */
  abstract Object answer(Method method, Object[] arguments) throws Throwable;

  @Override
  public final Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    // An endless stream of the JDK's may run no other counted code.
    Guard.loop();
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> hashCode();
        default -> toString();
      };
    }
    return method.isDefault()
        ? InvocationHandler.invokeDefault(proxy, method, arguments)
        : answer(method, arguments);
  }
}
