package mantic.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A made-up object of an interface. It gives fixed answers, and notes what it is told. */
final class StandIn extends ProxyHandler {
  private static final Object[] NO_ROOTS = {};
  private static final Pattern QUERY =
      Pattern.compile(
          "(?!get(And|Or)[A-Z]|findOr)(get|find|is|has|exists|count|contains|lookup)([A-Z].*)?");

  private final Side side;
  private final List<String> methods;
  private final Object[] answers;
  private long told;

  /** How often and in what order a query is asked is no part of behaviour. */
  private final Set<Long> asked = new HashSet<>();

  StandIn(Side side, List<String> methods, Object[] answers) {
    this.side = side;
    this.methods = methods;
    this.answers = answers;
  }

  /** A hash of the calls that passed it something, and of what has become of its answers. */
  long experience() {
    return (told * 31 + asked.hashCode()) * 31 + side.digest.of(answers, NO_ROOTS).common();
  }

  @Override
  Object answer(Method method, Object[] arguments) {
    Class<?> type = method.getReturnType();
    long call = method.getName().hashCode() + side.digest.of(arguments, NO_ROOTS).common();
    if (type == void.class || (arguments != null && !QUERY.matcher(method.getName()).matches())) {
      told = told * 31 + call;
    } else if (arguments != null) {
      asked.add(call);
    }
    if (methods.contains(method.getName())) {
      return answers[methods.indexOf(method.getName())];
    }
    return type.isPrimitive() && type != void.class
        ? Array.get(Array.newInstance(type, 1), 0)
        : null;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return "StandIn";
  }
}
