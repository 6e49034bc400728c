package mantic.runtime;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.Map;

/** What the static entry points of frameworks ask first, so that they can be doubled. */
public final class Statics {
  /** By the name of the class. */
  public static Map<String, InvocationHandler> doubles = Map.of();

  private Statics() {}

  public static boolean isDoubled(Class<?> owner) {
    return doubles.containsKey(owner.getName());
  }

  public static Object answer(Class<?> owner, String name, String descriptor, Object[] arguments)
      throws Throwable {
    MethodType type = MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
    Method method = owner.getDeclaredMethod(name, type.parameterArray());
    return doubles.get(owner.getName()).invoke(null, method, arguments);
  }
}
