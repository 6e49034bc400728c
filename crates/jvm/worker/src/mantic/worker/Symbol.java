package mantic.worker;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A class, constructor, method or field, which each version resolves for itself on first use. */
final class Symbol {
  private static final int TYPE = 0;
  private static final int FIELD = 2;
  private static final int RESIZED = 3;

  final int id;
  private final int kind;
  private final String owner;
  private final String name;
  private final List<String> parameters;

  /** The places of the parameters that one version lacks. */
  private final BitSet extra = new BitSet(0);

  private Boolean answersLater;
  private Boolean configures;

  Symbol(int id, Request request) {
    this.id = id;
    kind = request.getByte();
    owner = request.getText();
    name = request.getText();
    parameters = request.getTexts();
    for (int left = kind == RESIZED ? request.getInt() : 0; left > 0; left--) {
      extra.set(request.getByte());
    }
  }

  boolean answersLater(Side side) throws Misfit {
    if (answersLater == null) {
      answersLater = Pending.answersLater(resolve(side));
    }
    return answersLater;
  }

  boolean configures(Side side) {
    if (configures == null) {
      configures = id < side.resolved.length && Configuration.configures(side.resolved[id]);
    }
    return configures;
  }

  private <T> T[] withoutExtra(T[] all) {
    T[] kept = Arrays.copyOf(all, all.length - extra.cardinality());
    for (int i = 0, at = extra.nextClearBit(0); i < kept.length; at = extra.nextClearBit(at + 1)) {
      kept[i++] = all[at];
    }
    return kept;
  }

  boolean isConstructor() {
    return name.equals("<init>");
  }

  Class<?> type(Side side) throws ReflectiveOperationException {
    return (Class<?>) resolve(side);
  }

  /** Calls, reads or sets it. A receiver comes first among the {@code arguments}. */
  Object apply(Side side, Object[] arguments) throws Throwable {
    Object member = resolve(side);
    try {
      if (member instanceof Method method) {
        if (Modifier.isStatic(method.getModifiers())) {
          return method.invoke(null, arguments);
        }
        Object[] rest = Arrays.copyOfRange(arguments, 1, arguments.length);
        boolean takesFewer = kind == RESIZED && method.getParameterCount() < rest.length;
        return method.invoke(arguments[0], takesFewer ? withoutExtra(rest) : rest);
      } else if (member instanceof Constructor<?> constructor) {
        return constructor.newInstance(arguments);
      }
      if (arguments.length == 2) {
        ((Field) member).set(arguments[0], arguments[1]);
        return null;
      }
      return ((Field) member).get(arguments.length == 0 ? null : arguments[0]);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } catch (IllegalArgumentException | NullPointerException | ReflectiveOperationException e) {
      throw new Misfit(e);
    }
  }

  Object resolve(Side side) throws Misfit {
    if (side.resolved.length <= id) {
      side.resolved = Arrays.copyOf(side.resolved, 2 * id);
    }
    if (side.resolved[id] == null) {
      try {
        side.resolved[id] = find(side.loader);
      } catch (ReflectiveOperationException | LinkageError e) {
        throw new Misfit(e);
      }
    }
    return side.resolved[id];
  }

  /** Of a field, its own type. */
  Class<?> parameterType(Side side, int index) throws Misfit {
    return resolve(side) instanceof Executable member
        ? member.getParameterTypes()[index]
        : ((Field) resolve(side)).getType();
  }

  /** It needs no class, so it serves a method that only one version has. */
  boolean names(Method method) {
    boolean isAlike =
        method.getName().equals(name) && method.getParameterCount() == parameters.size();
    for (int i = 0; isAlike && i < parameters.size(); i++) {
      isAlike = method.getParameterTypes()[i].getTypeName().equals(parameters.get(i));
    }
    return isAlike;
  }

  private Object find(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> type = load(owner, loader);
    if (kind == TYPE) {
      return type;
    } else if (kind == FIELD) {
      return unchecked(type.getDeclaredField(name));
    }
    Class<?>[] types = new Class<?>[parameters.size()];
    for (int i = 0; i < types.length; i++) {
      types[i] = load(parameters.get(i), loader);
    }
    if (isConstructor()) {
      return unchecked(type.getDeclaredConstructor(types));
    }
    Class<?> declarer = type.isInterface() && isOfObject(types) ? Object.class : type;
    try {
      return unchecked(declarer.getMethod(name, types));
    } catch (NoSuchMethodException notPublicOrResized) {
      return unchecked(declarer.getDeclaredMethod(name, withoutExtra(types)));
    }
  }

  /** A public method may be inherited from a class that is not, and access checks are slow. */
  private static Object unchecked(AccessibleObject member) {
    member.trySetAccessible();
    return member;
  }

  private boolean isOfObject(Class<?>[] types) {
    for (Method method : Object.class.getMethods()) {
      if (method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), types)) {
        return true;
      }
    }
    return false;
  }

  private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
    if (name.endsWith("[]")) {
      return load(name.substring(0, name.length() - 2), loader).arrayType();
    }
    return switch (name) {
      case "boolean" -> boolean.class;
      case "byte" -> byte.class;
      case "char" -> char.class;
      case "short" -> short.class;
      case "int" -> int.class;
      case "long" -> long.class;
      case "float" -> float.class;
      case "double" -> double.class;
      default -> Class.forName(name, false, loader);
    };
  }

  /** The call could not be made, so it says nothing about the code under test. */
  static final class Misfit extends ReflectiveOperationException {
    private static final long serialVersionUID = 1;

    Misfit(Throwable cause) {
      super(cause);
    }
  }
}
