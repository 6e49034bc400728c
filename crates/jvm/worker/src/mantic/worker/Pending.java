package mantic.worker;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import mantic.runtime.Tasks;

/** Calls whose answer may come after they have returned. {@code pending.rs} has witnesses wait. */
final class Pending {
  /** Only two versions that are compared get their answers, since no oracle waits. */
  static boolean isAwaited;

  private Pending() {}

  static boolean answersLater(Object member) {
    return member instanceof Method method
        && (Future.class.isAssignableFrom(method.getReturnType())
            || CompletionStage.class.isAssignableFrom(method.getReturnType())
            || method.getReturnType().getName().endsWith(".async.DeferredResult")
            || Arrays.stream(method.getParameterTypes())
                .anyMatch(it -> it.getName().endsWith(".ws.rs.container.AsyncResponse")));
  }

  /** Makes the call, and then runs the tasks that it left. */
  static Object complete(Run run, Symbol member, Object[] arguments) throws Throwable {
    Tasks.hold();
    try {
      Object result = member.apply(run.side, arguments);
      Tasks.catchUp();
      return result;
    } finally {
      run.ranTasks = Tasks.release();
    }
  }
}
