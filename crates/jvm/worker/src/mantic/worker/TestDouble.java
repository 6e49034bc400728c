package mantic.worker;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mantic.runtime.Loggers;

/**
 * A made-up collaborator, which answers as a Mockito mock with the same stubs would. A call that
 * has no stub spoils the run, and is reported so that the next one can have it.
 */
final class TestDouble extends ProxyHandler {
  static final Throwable NO_ANSWER =
      new Symbol.Misfit(new IllegalStateException("a double has no answer for a call"));

  /** The tag of a double of a type that only one version has. */
  static final int UNKNOWN_TYPE = -1;

  /** As in {@code Answer} on the other end. */
  private static final int ARGUMENT = 1;

  private static final int ITSELF = 2;
  private static final int RUNS_ARGUMENT = 3;
  private static final int REAL = 4;

  /** {@code matchers} is empty, or has a node or null for each parameter. */
  record Stub(Symbol method, Node[] matchers, Failure failure, int answer, Node[] values) {
    static Stub read(Request in, List<Symbol> symbols) {
      Symbol method = symbols.get(in.getInt());
      Node[] matchers = new Node[in.getByte()];
      for (int i = 0; i < matchers.length; i++) {
        matchers[i] = in.getFlag() ? Node.read(in, symbols) : null;
      }
      Failure failure = Failure.read(in, symbols);
      return new Stub(method, matchers, failure, in.getByte(), Node.readAll(in, symbols));
    }
  }

  record Form(int id, int tag, Symbol type, boolean isStatic, List<Stub> stubs) implements Node {
    static Form read(Request in, List<Symbol> symbols) {
      Form form =
          new Form(
              in.getByte(), in.getInt(), symbols.get(in.getInt()), in.getFlag(), new ArrayList<>());
      for (int left = in.getInt(); left > 0; left--) {
        form.stubs.add(Stub.read(in, symbols));
      }
      return form;
    }

    @Override
    public Object evaluate(Run run) throws Throwable {
      Class<?> doubled = type.type(run.side);
      TestDouble handler = new TestDouble(run, id, tag, doubled);
      for (Stub stub : stubs) {
        handler.stubs.add(new Armed(stub, run));
      }
      run.watched.add(handler);
      if (isStatic) {
        run.staticDoubles.put(doubled.getName(), handler);
        return null;
      }
      return handler.object();
    }
  }

  /** A stub with its values, in one run. */
  static final class Armed {
    final Stub stub;
    final Object[] values;

    /** The state of the values as they were made. */
    final long digest;

    private final Object[] wanted;
    private final Set<Long> askedWith = new HashSet<>(2);
    private int attempts;

    Armed(Stub stub, Run run) throws Throwable {
      this.stub = stub;
      wanted = new Object[stub.matchers.length];
      for (int i = 0; i < wanted.length; i++) {
        wanted[i] = stub.matchers[i] == null ? null : stub.matchers[i].evaluate(run);
      }
      values = Node.evaluateAll(stub.values, run);
      digest = run.digestOf(values);
    }

    boolean matches(Method method, Object[] arguments) {
      boolean matches = stub.method.names(method);
      for (int i = 0; i < wanted.length && matches; i++) {
        matches = stub.matchers[i] == null || Objects.equals(wanted[i], arguments[i]);
      }
      return matches;
    }

    /** No real collaborator would give one changeable object for two different keys. */
    boolean wouldAlias(Interaction call) {
      boolean isObject =
          values.length == 1 && !StateDigest.isImmutable(values[0]) && behind(values[0]) == null;
      if (!isObject || wanted.length > 0 || !Questions.canTellApart(call)) {
        return false;
      }
      askedWith.add(Questions.keyOf(call));
      return askedWith.size() > 1;
    }
  }

  /** Which of the search's types it is a double of. */
  final int tag;

  final Class<?> type;
  final List<Armed> stubs = new ArrayList<>();

  TestDouble(Run run, int id, int tag, Class<?> type) {
    super(run, id);
    this.tag = tag;
    this.type = type;
  }

  Object object() throws ReflectiveOperationException {
    return type.isInterface() ? as(type) : run.side.subclasses.hollow(type, this);
  }

  @Override
  Object answer(Object self, Method method, Object[] arguments) throws Throwable {
    Armed armed = null;
    for (Armed candidate : stubs) {
      armed = candidate.matches(method, arguments) ? candidate : armed;
    }
    if (armed != null && armed.stub.answer == REAL) {
      return InvocationHandler.invokeDefault(self, method, arguments);
    } else if (Loggers.has(type.getName())) {
      return unstubbed(method.getReturnType());
    }
    Interaction call = new Interaction(this, method, arguments);
    if (armed == null || armed.wouldAlias(call)) {
      call.isAnswered = false;
      boolean needsAnswer = method.getReturnType() != void.class || method.isDefault();
      run.lacksAnswer |= tag == UNKNOWN_TYPE || (needsAnswer && !run.input.isLenient());
      if (armed == null) {
        return unstubbed(method.getReturnType());
      }
    }
    int attempt = armed.attempts++;
    armed.stub.failure.strike(run, attempt);
    if (armed.stub.answer == RUNS_ARGUMENT) {
      ((Runnable) arguments[0]).run();
    } else if (armed.stub.answer == ARGUMENT || armed.stub.answer == ITSELF) {
      call.answer = armed.stub.answer == ITSELF ? self : arguments[0];
    } else if (armed.values.length > 0) {
      int next = attempt - armed.stub.failure.times();
      call.answer = armed.values[Math.min(next, armed.values.length - 1)];
    }
    return call.answer;
  }

  private static Object unstubbed(Class<?> type) {
    if (type.isPrimitive()) {
      return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    } else if (type == Set.class || type == Map.class) {
      return type == Set.class ? new HashSet<>() : new HashMap<>();
    } else if (Iterable.class.isAssignableFrom(type) && type.isAssignableFrom(List.class)) {
      return new ArrayList<>();
    }
    return switch (type.getName()) {
      case "java.util.Optional" -> Optional.empty();
      case "java.util.stream.Stream" -> Stream.empty();
      case "java.lang.Boolean" -> (Object) false;
      case "java.lang.Integer" -> (Object) 0;
      case "java.lang.Long" -> (Object) 0L;
      case "java.lang.Double" -> (Object) 0.0;
      default -> null;
    };
  }
}
