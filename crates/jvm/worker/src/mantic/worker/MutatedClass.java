package mantic.worker;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import mantic.runtime.Mutants;

/** Where the mutants of one class lie. They are all compiled in at once. */
final class MutatedClass {
  /** In the order of {@code java::Operator}. */
  enum Operator {
    BOUNDARY,
    NEGATION,
    INCREMENT,
    NEGATIVE,
    MATH,
    VOID_CALL,
    EMPTY_RETURN,
    FALSE_RETURN,
    TRUE_RETURN,
    NULL_RETURN,
    PRIMITIVE_RETURN
  }

  final String name;

  /** The number of its first mutant; the others follow it. */
  final int first;

  /** The mutants' numbers: by method, by the index of the instruction and by operator. */
  private final Map<String, Map<Integer, Map<Operator, Integer>>> sites = new HashMap<>();

  MutatedClass(String name, Request request) {
    this.name = name;
    int count = request.getInt();
    first = Mutants.number(count);
    int number = first;
    while (number < first + count) {
      Map<Integer, Map<Operator, Integer>> method = new HashMap<>();
      sites.put(request.getText(), method);
      for (int end = number + request.getInt(); number < end; number++) {
        Operator operator = Operator.values()[request.getByte()];
        for (int copies = request.getInt(); copies > 0; copies--) {
          method
              .computeIfAbsent(request.getInt(), at -> new EnumMap<>(Operator.class))
              .put(operator, number);
        }
      }
    }
  }

  /** Null if the method, given as its name and descriptor, has no mutants. */
  Map<Integer, Map<Operator, Integer>> sitesOf(String method) {
    return sites.get(method);
  }
}
