package mantic.worker;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import mantic.runtime.Guard;
import mantic.runtime.Overriding;

/** What stands behind a made-up object, and lends it its hash code and text. */
abstract class ProxyHandler implements InvocationHandler {
  /** For a made-up object that no observer looks at. */
  static final int UNWATCHED = 255;

  final Run run;

  /** Its place among the scenario's watched values. */
  final int id;

  ProxyHandler(Run run, int id) {
    this.run = run;
    this.id = id;
  }

  /** What stands behind {@code object}, or null if it is not made up. */
  static ProxyHandler behind(Object object) {
    InvocationHandler handler = null;
    if (object instanceof Overriding subclass) {
      handler = subclass.mantic$handler();
    } else if (object instanceof Proxy && Proxy.isProxyClass(object.getClass())) {
      handler = Proxy.getInvocationHandler(object);
    }
    return handler instanceof ProxyHandler it ? it : null;
  }

  final Object as(Class<?> type) {
    return Proxy.newProxyInstance(run.side.loader, new Class<?>[] {type}, this);
  }

  abstract Object answer(Object self, Method method, Object[] arguments) throws Throwable;

  @Override
  public final Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
    // An endless stream of the JDK's may run no other counted code.
    Guard.loop();
    int count = method.getParameterCount();
    if (count == 1 && method.getName().equals("equals")) {
      return self == arguments[0];
    } else if (count == 0 && method.getName().equals("hashCode")) {
      return hashCode();
    } else if (count == 0 && method.getName().equals("toString")) {
      // It looks like an identity hash, so no witness shows it.
      return "MadeUp@" + Integer.toHexString(hashCode());
    }
    return answer(self, method, arguments == null ? new Object[0] : arguments);
  }
}
