package mantic.worker;

import java.util.ArrayList;
import java.util.List;

/** Compares the calls of lambdas and hooks: their order, and all their arguments. */
final class CallbackObserver implements Observer {
  private static List<Interaction> calls(Run run, boolean areCommands) {
    List<Interaction> calls = run.interactions.isEmpty() ? List.of() : new ArrayList<>();
    for (Interaction call : run.interactions) {
      boolean isVoid = call.method.getReturnType() == void.class;
      if (call.isInCall && !(call.target instanceof TestDouble) && isVoid == areCommands) {
        calls.add(call);
      }
    }
    return calls;
  }

  @Override
  public Difference compare(Run older, Run newer) {
    if (older.interactions.isEmpty() && newer.interactions.isEmpty()) {
      return null;
    }
    List<Interaction> was = calls(older, true);
    List<Interaction> is = calls(newer, true);
    List<String> wasOrder = was.stream().map(Interaction::key).toList();
    List<String> isOrder = is.stream().map(Interaction::key).toList();
    if (was.size() != is.size()) {
      return Difference.inCall("callbacks", was.size(), is.size(), "count");
    } else if (!wasOrder.equals(isOrder)) {
      // Only the witness knows their names.
      return Difference.inCall("callbacks", wasOrder, isOrder, "order");
    }
    for (int i = 0; i < was.size(); i++) {
      Difference difference =
          was.get(i).digest == is.get(i).digest
              ? null
              : Getters.inArguments(was.get(i), is.get(i), "callbacks", "argument", i);
      if (difference != null) {
        return difference;
      }
    }
    // To ask a supplier less often is a cache, which callers are not meant to see.
    int asked = calls(older, false).size();
    int asks = calls(newer, false).size();
    return asks > asked ? Difference.inCall("callbacks", asked, asks, "supplies") : null;
  }

  @Override
  public long hash(Run run) {
    long hash = 0;
    for (Interaction call : calls(run, true)) {
      hash = (hash * 31 + call.key().hashCode()) * 31 + call.digest;
    }
    return hash;
  }
}
