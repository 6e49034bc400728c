package mantic.worker;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.List;

/** A generated lambda. Its parameters are the locals of its body. */
final class Callback extends ProxyHandler {
  record Form(int id, Symbol type, Failure failure, Node body) implements Node {
    static Form read(Request in, List<Symbol> symbols) {
      return new Form(
          in.getByte(),
          symbols.get(in.getInt()),
          Failure.read(in, symbols),
          Node.read(in, symbols));
    }

    @Override
    public Object evaluate(Run run) throws Throwable {
      // A witness makes a mock once, before the lambda that gives it.
      boolean isMadeOnce = body instanceof TestDouble.Form || body instanceof Node.Shared;
      Node given = isMadeOnce ? new Node.Literal(body.evaluate(run)) : body;
      return new Callback(run, new Form(id, type, failure, given)).as(type.type(run.side));
    }
  }

  private final Form form;
  private int attempts;

  private Callback(Run run, Form form) {
    super(run, form.id());
    this.form = form;
  }

  @Override
  Object answer(Object self, Method method, Object[] arguments) throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(self, method, arguments);
    }
    boolean isVoid = method.getReturnType() == void.class;
    if (isVoid || arguments.length == 0) {
      new Interaction(this, method, arguments);
    }
    form.failure().strike(run, attempts++);
    return isVoid ? null : run.evaluateWith(arguments, form.body());
  }
}
