package mantic.worker;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells when two runs with doubles cannot be compared, since only a real collaborator could say.
 */
final class Contracts {
  private static final Pattern EXISTS = Pattern.compile("(exists|contains|has|isEmpty).*");
  private static final Pattern COUNTS = Pattern.compile("(count|size|length).*");
  private static final Pattern FINDS = Pattern.compile("(find|get|load|fetch|lookup|list|all).*");
  private static final Pattern OF_ALL = Pattern.compile("count|size|length|isEmpty|(.*[aA]ll)");
  private static final Pattern WITHOUT_SUBJECT =
      Pattern.compile("^(isEmpty|[a-z]+(All|First|One|Key$)?)|ById$");

  /** For each version, the queries that the member's calls have asked so far. */
  private static final List<Set<String>> asked = List.of(new HashSet<>(), new HashSet<>());

  private Contracts() {}

  static void startOver() {
    asked.forEach(Set::clear);
  }

  /** The two methods, if one version calls one in the place of the other's. */
  static String substitution(Run older, Run newer) {
    if (older.interactions.isEmpty() || newer.interactions.isEmpty()) {
      return null;
    }
    InteractionObserver.calls(older, false).forEach(it -> asked.get(0).add(named(it)));
    InteractionObserver.calls(newer, false).forEach(it -> asked.get(1).add(named(it)));
    for (boolean areCommands : new boolean[] {false, true}) {
      List<Interaction> olds = InteractionObserver.calls(older, areCommands);
      List<Interaction> news = InteractionObserver.calls(newer, areCommands);
      for (Interaction was : onlyIn(olds, news)) {
        for (Interaction is : onlyIn(news, olds)) {
          if (areCommands ? mayDoTheSame(was, is) : mayAgree(was, is)) {
            return named(is) + " in place of " + named(was);
          }
        }
      }
    }
    return null;
  }

  private static boolean mayAgree(Interaction was, Interaction is) {
    return !isOnlySkipped(was, is) && !DerivedQuery.selectOtherRecords(was, is);
  }

  private static String signature(Interaction call) {
    return call.key() + List.of(call.method.getParameterTypes());
  }

  static List<Interaction> onlyIn(List<Interaction> calls, List<Interaction> others) {
    if (haveSameMethods(calls, others)) {
      return List.of();
    }
    List<String> known = others.stream().map(Contracts::signature).toList();
    return calls.stream().filter(it -> !known.contains(signature(it))).toList();
  }

  /** The usual case, which needs no signatures to be spelt out. */
  private static boolean haveSameMethods(List<Interaction> calls, List<Interaction> others) {
    boolean areSame = calls.size() == others.size();
    for (int i = 0; areSame && i < calls.size(); i++) {
      Interaction call = calls.get(i);
      Interaction other = others.get(i);
      Class<?>[] types = call.method.getParameterTypes();
      Class<?>[] otherTypes = other.method.getParameterTypes();
      areSame =
          call.target.id == other.target.id
              && call.name().equals(other.name())
              && types.length == otherTypes.length;
      for (int at = 0; areSame && at < types.length; at++) {
        areSame = types[at].getName().equals(otherTypes[at].getName());
      }
    }
    return areSame;
  }

  /**
   * Whether one query is about something else, and decides if the other is asked at all, as in a
   * guard that came or went. Both versions then ask that other one in other calls.
   */
  private static boolean isOnlySkipped(Interaction was, Interaction is) {
    boolean isOfRequest = is.method.getDeclaringClass().getName().contains(".servlet.");
    boolean haveOwnKeys =
        was.arguments.length > 0 && is.arguments.length > 0 && was.digest != is.digest;
    return (was.target.id != is.target.id || haveOwnKeys || isOfRequest)
        && !was.name().equals(is.name())
        && (asked.get(1).contains(named(was)) || asked.get(0).contains(named(is)));
  }

  /** As {@code save} and {@code saveAll} may, or a method and what it was renamed to. */
  private static boolean mayDoTheSame(Interaction was, Interaction is) {
    boolean isSameVerb = was.name().split("[A-Z]", -1)[0].equals(is.name().split("[A-Z]", -1)[0]);
    return (was.target.id == is.target.id && isSameVerb) || isGone(was, is) || isGone(is, was);
  }

  /** Whether the version of the other call has no method of that name. */
  private static boolean isGone(Interaction call, Interaction other) {
    for (TestDouble twin : other.target.run.watched(TestDouble.class)) {
      for (Method method : twin.id == call.target.id ? twin.type.getMethods() : new Method[0]) {
        if (method.getName().equals(call.name())) {
          return false;
        }
      }
    }
    return true;
  }

  private static String named(Interaction call) {
    return ((TestDouble) call.target).type.getSimpleName() + "." + call.name();
  }

  /** Whether a double said that something is there and that it is not, or gave two counts of it. */
  static boolean isContradicted(Run older, Run newer) {
    List<Interaction> queries = new ArrayList<>(InteractionObserver.calls(older, false));
    queries.addAll(InteractionObserver.calls(newer, false));
    queries.removeIf(it -> it.arguments.length == 0 && !OF_ALL.matcher(it.name()).matches());
    for (Interaction summary : queries) {
      boolean exists =
          EXISTS.matcher(summary.name()).matches() && summary.answer instanceof Boolean;
      boolean counts = COUNTS.matcher(summary.name()).matches() && summary.answer instanceof Number;
      for (Interaction other : exists || counts ? queries : List.<Interaction>of()) {
        boolean tells =
            FINDS.matcher(other.name()).matches() || COUNTS.matcher(other.name()).matches();
        if (tells && isAboutTheSame(summary, other)) {
          long said = countIn(summary);
          if (exists ? (said > 0) != (countIn(other) > 0) : said != countIn(other)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * As {@code hasUser} and {@code getUser} are, and not {@code hasDiscount} and {@code getPrice}.
   */
  private static boolean isAboutTheSame(Interaction summary, Interaction other) {
    String subject = WITHOUT_SUBJECT.matcher(summary.name()).replaceAll("");
    return other.target.id == summary.target.id
        && other.digest == summary.digest
        && (subject.isEmpty()
            || subject.equals(WITHOUT_SUBJECT.matcher(other.name()).replaceAll("")));
  }

  private static long countIn(Interaction call) {
    Object answer = call.answer;
    if (answer instanceof Boolean flag && EXISTS.matcher(call.name()).matches()) {
      return flag == call.name().startsWith("isEmpty") ? 0 : 1;
    } else if (answer instanceof Number number && COUNTS.matcher(call.name()).matches()) {
      return number.longValue();
    } else if (answer instanceof Optional<?> optional) {
      return optional.isPresent() ? 1 : 0;
    } else if (answer == null || Version.isUnderTest(answer.getClass())) {
      return answer == null ? 0 : 1;
    }
    return answer instanceof Collection<?> items
        ? items.size()
        : answer instanceof Map<?, ?> map ? map.size() : 1;
  }
}
