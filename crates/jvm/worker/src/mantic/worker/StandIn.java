package mantic.worker;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import mantic.runtime.Guard;

/** A made-up object of an interface. It gives fixed answers, and notes what it is told. */
final class StandIn implements InvocationHandler {
  private static final Object[] NO_ROOTS = {};

  private final Side side;
  private final List<String> methods;
  private final Object[] answers;
  private long told;

  StandIn(Side side, List<String> methods, Object[] answers) {
    this.side = side;
    this.methods = methods;
    this.answers = answers;
  }

  static boolean isOne(Object object) {
    boolean isProxy = object instanceof Proxy && Proxy.isProxyClass(object.getClass());
    return isProxy && Proxy.getInvocationHandler(object) instanceof StandIn;
  }

  Object as(Class<?> type) {
    return Proxy.newProxyInstance(side.loader, new Class<?>[] {type}, this);
  }

  /** A hash of the calls that passed it something, and of what has become of its answers. */
  long experience() {
    return told * 31 + side.digest.of(answers, NO_ROOTS).common();
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Guard.loop();
    Class<?> type = method.getReturnType();
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> 0;
        default -> "StandIn";
      };
    } else if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    } else if (arguments != null || type == void.class) {
      told = told * 31 + method.getName().hashCode() + side.digest.of(arguments, NO_ROOTS).common();
    }
    if (methods.contains(method.getName())) {
      return answers[methods.indexOf(method.getName())];
    }
    return type.isPrimitive() && type != void.class
        ? Array.get(Array.newInstance(type, 1), 0)
        : null;
  }
}
