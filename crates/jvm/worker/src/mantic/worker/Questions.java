package mantic.worker;

import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells mantic what the doubles of a scenario were asked, so that it can make up answers. */
final class Questions {
  private static final int MOST = 24;
  private static final int ROOT = 100;
  private static final int OTHER = 101;
  private static final int CLASS = 102;

  /** The methods without a stub that the member's calls have told of. */
  private static final Set<Method> told = new HashSet<>();

  private Questions() {}

  static void startOver() {
    told.clear();
  }

  /** A void method needs no stub to go on, but only one that has a stub can be made to fail. */
  static boolean haveNews(List<Run> runs) {
    boolean haveNews = false;
    for (Run run : runs) {
      for (Interaction call : run.interactions) {
        haveNews |= !call.isAnswered && told.add(call.method);
      }
    }
    return haveNews;
  }

  /** The root that an argument is, or 0. */
  private static int rootOf(Object argument, Run run) {
    for (int root = 1; root < run.roots.length; root++) {
      if (run.roots[root] == argument && ProxyHandler.behind(argument) == null) {
        return root;
      }
    }
    return 0;
  }

  private static boolean isKey(Object argument, Run run) {
    return Node.Literal.canHold(argument) || rootOf(argument, run) > 0;
  }

  /** Whether a stub could name one of its arguments. */
  static boolean canTellApart(Interaction call) {
    for (Object argument : call.arguments) {
      if (isKey(argument, call.target.run)) {
        return true;
      }
    }
    return false;
  }

  static long keyOf(Interaction call) {
    long key = 0;
    for (Object argument : call.arguments) {
      Run run = call.target.run;
      key = key * 31 + (isKey(argument, run) ? run.digestOf(argument) : 0);
    }
    return key;
  }

  /** Each after a flag that is set. The caller ends the list. */
  static void write(Reply reply, List<Run> runs) {
    Set<String> written = new HashSet<>();
    for (Run run : runs) {
      for (Interaction call : run.interactions) {
        if (call.target instanceof TestDouble target
            && written.size() < MOST
            && written.add(call.key() + " " + keyOf(call) + call.isAnswered)) {
          reply.putFlag(true).putInt(target.tag).putByte(target.id).putText(target.type.getName());
          reply.putText(call.name()).putFlag(call.isAnswered).putInt(call.arguments.length);
          writeArguments(reply, call, run);
        }
      }
    }
  }

  private static void writeArguments(Reply reply, Interaction call, Run run) {
    Class<?>[] types = call.method.getParameterTypes();
    for (int i = 0; i < types.length; i++) {
      Object argument = call.arguments[i];
      reply.putText(types[i].getTypeName());
      if (Node.Literal.canHold(argument)) {
        Node.Literal.write(reply, argument);
      } else if (argument instanceof Class<?> token && !token.isArray() && !token.isPrimitive()) {
        reply.putByte(CLASS).putText(token.getName());
      } else if (rootOf(argument, run) > 0) {
        reply.putByte(ROOT).putByte(rootOf(argument, run));
      } else {
        reply.putByte(OTHER);
      }
    }
  }
}
