package mantic.worker;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mantic.runtime.Mutants;

/** Where the mutants of one class lie. They are all compiled in at once. */
final class MutatedClass {
  /** In the order of {@code java::Operator}, and then of {@code java::FaultKind}. */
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
    PRIMITIVE_RETURN,
    CONSTANT,
    ARGUMENT,
    FIELD,
    ASSIGNMENT,
    STATEMENT,
    CONVERSION,
    MORE,
    LESS,
    ALWAYS,
    NEVER,
    SKIP,
    SWAP;

    boolean isSubstitution() {
      return compareTo(CONSTANT) >= 0 && compareTo(CONVERSION) <= 0;
    }
  }

  final String name;

  /** It has the faults that are planted in changed code, in place of the usual mutants. */
  final boolean isPlanted;

  /** The class with its mutants compiled in, once that has been needed. */
  volatile byte[] bytes;

  /** The number of its first mutant; the others follow it. */
  final int first;

  /** The mutants' numbers: by method, by the index of the instruction and by operator. */
  private final Map<String, Map<Integer, Map<Operator, Integer>>> sites = new HashMap<>();

  /** What each substitution puts in a value's place, by its number. */
  final Map<Integer, String> operands = new HashMap<>();

  MutatedClass(String name, boolean isPlanted, Request request) {
    this.name = name;
    this.isPlanted = isPlanted;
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
        if (operator.isSubstitution()) {
          operands.put(number, request.getText());
        }
      }
    }
  }

  /** Reads the classes that a request is about, and has their versions load them from now on. */
  static List<MutatedClass> readPlan(Side[] sides, Request request) {
    List<MutatedClass> classes = new ArrayList<>();
    for (int left = request.getInt(); left > 0; left--) {
      Side owner = sides[request.getByte()];
      MutatedClass mutated = owner.version.readMutants(request);
      owner.mutated().add(mutated);
      classes.add(mutated);
    }
    return classes;
  }

  /** Null if the method, given as its name and descriptor, has no mutants. */
  Map<Integer, Map<Operator, Integer>> sitesOf(String method) {
    return sites.get(method);
  }
}
