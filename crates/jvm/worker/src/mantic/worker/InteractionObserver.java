package mantic.worker;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Compares what doubles were told and asked. Commands count with their order. Of a query, only its
 * arguments count: how often and when it is asked does not.
 */
final class InteractionObserver implements Observer {
  static List<Interaction> calls(Run run, boolean areCommands) {
    List<Interaction> calls = run.interactions.isEmpty() ? List.of() : new ArrayList<>();
    for (Interaction call : run.interactions) {
      if (call.isInCall && call.target instanceof TestDouble && call.isCommand() == areCommands) {
        calls.add(call);
      }
    }
    return calls;
  }

  /** Setters that follow each other on one double, as on a statement, may come in any order. */
  private static List<Interaction> commands(Run run) {
    List<Interaction> calls = calls(run, true);
    for (int start = 0, end = 0; start < calls.size(); start = end = Math.max(end, start + 1)) {
      while (end < calls.size()
          && calls.get(end).name().startsWith("set")
          && calls.get(end).target == calls.get(start).target) {
        end++;
      }
      calls
          .subList(start, end)
          .sort(
              Comparator.comparing(Interaction::name)
                  .thenComparing(it -> it.setsByKey() ? it.digest : 0));
    }
    return calls;
  }

  static Set<String> keys(List<Interaction> calls) {
    return new TreeSet<>(calls.stream().map(Interaction::key).toList());
  }

  static List<Interaction> only(String key, List<Interaction> calls) {
    return calls.stream().filter(it -> it.key().equals(key)).toList();
  }

  @Override
  public Difference compare(Run older, Run newer) {
    if (older.interactions.isEmpty() && newer.interactions.isEmpty()) {
      return null;
    }
    Difference difference = inQueries(calls(older, false), calls(newer, false));
    return difference == null ? inCommands(older, newer) : difference;
  }

  private static Difference inCommands(Run older, Run newer) {
    List<Interaction> olds = calls(older, true);
    List<Interaction> news = calls(newer, true);
    Set<String> keys = keys(olds);
    keys.addAll(keys(news));
    List<String> recounted =
        keys.stream().filter(key -> only(key, olds).size() != only(key, news).size()).toList();
    if (recounted.size() > 1) {
      return Difference.inCall(
          "interactions", among(recounted, olds), among(recounted, news), "several");
    } else if (recounted.size() == 1) {
      String key = recounted.get(0);
      return Difference.inCall(
          "interactions", only(key, olds).size(), only(key, news).size(), "count", key);
    }
    if (hash(commands(older)) == hash(commands(newer))) {
      return null;
    }
    for (String key : keys) {
      List<Interaction> was = only(key, olds);
      List<Interaction> is = only(key, news);
      boolean isSetter = was.get(0).setsByKey();
      for (int i = 0; i < was.size(); i++) {
        boolean differs = isSetter ? !has(is, was.get(i)) : was.get(i).digest != is.get(i).digest;
        Difference difference = differs ? inArguments(was, i, is, i) : null;
        if (difference != null) {
          return difference;
        }
      }
    }
    return among(keys, commands(older)).equals(among(keys, commands(newer)))
        ? null
        : Difference.inCall("interactions", among(keys, olds), among(keys, news), "order");
  }

  /** The key of each call that has one of those. */
  private static List<String> among(Collection<String> keys, List<Interaction> calls) {
    return calls.stream().map(Interaction::key).filter(keys::contains).toList();
  }

  private static Difference inQueries(List<Interaction> olds, List<Interaction> news) {
    for (String key : keys(olds)) {
      List<Interaction> was = only(key, olds);
      List<Interaction> is = only(key, news);
      int dropped = firstNotIn(was, is);
      int added = firstNotIn(is, was);
      Difference difference =
          dropped >= 0 && added >= 0 ? inArguments(was, dropped, is, added) : null;
      if (difference != null) {
        return difference;
      }
    }
    for (Interaction was : Contracts.onlyIn(olds, news)) {
      for (Interaction is : Contracts.onlyIn(news, olds)) {
        if (DerivedQuery.selectOtherRecords(was, is)) {
          return Difference.inCall(
              "interactions", List.of(was.key()), List.of(is.key()), "several");
        }
      }
    }
    return null;
  }

  private static boolean has(List<Interaction> calls, Interaction call) {
    return calls.stream().anyMatch(it -> it.digest == call.digest);
  }

  private static int firstNotIn(List<Interaction> calls, List<Interaction> others) {
    for (int i = 0; i < calls.size(); i++) {
      if (!has(others, calls.get(i))) {
        return i;
      }
    }
    return -1;
  }

  /** A witness looks at the same one of the method's calls in both versions. */
  private static Difference inArguments(
      List<Interaction> was, int dropped, List<Interaction> is, int added) {
    int nth = dropped < is.size() ? dropped : added;
    return Getters.inArguments(
        was.get(nth), is.get(nth), "interactions", "argument", was.get(nth).key(), nth);
  }

  private static long hash(List<Interaction> commands) {
    long hash = 0;
    for (Interaction call : commands) {
      hash = (hash * 31 + call.key().hashCode()) * 31 + call.digest;
    }
    return hash;
  }

  @Override
  public long hash(Run run) {
    return hash(commands(run));
  }

  /** A hash for each query with its arguments. That one is no longer asked is no difference. */
  static Set<Long> queries(Run run) {
    Set<Long> queries = new TreeSet<>();
    for (Interaction call : calls(run, false)) {
      queries.add(call.key().hashCode() * 31L + call.digest);
    }
    return queries;
  }
}
