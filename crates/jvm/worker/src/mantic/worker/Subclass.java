package mantic.worker;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** An object of an abstract class or an interface, whose hooks give fixed values. */
final class Subclass extends ProxyHandler {
  record Form(int id, Symbol type, Symbol constructor, Node[] arguments, List<Hook> hooks)
      implements Node {
    static Form read(Request in, List<Symbol> symbols) {
      int id = in.getByte();
      Symbol type = symbols.get(in.getInt());
      Symbol constructor = in.getFlag() ? symbols.get(in.getInt()) : null;
      Form form = new Form(id, type, constructor, Node.readAll(in, symbols), new ArrayList<>());
      for (int left = in.getInt(); left > 0; left--) {
        form.hooks.add(new Hook(symbols.get(in.getInt()), Node.read(in, symbols)));
      }
      return form;
    }

    @Override
    public Object evaluate(Run run) throws Throwable {
      Object[] given = Node.evaluateAll(arguments, run);
      Subclass handler = new Subclass(run, this);
      for (Hook hook : hooks) {
        handler.values.add(hook.value.evaluate(run));
      }
      if (constructor == null) {
        return handler.as(type.type(run.side));
      }
      Constructor<?> inherited = (Constructor<?>) constructor.resolve(run.side);
      return run.side.subclasses.implementing(
          inherited, hooks.stream().map(Hook::method).toList(), handler, given);
    }
  }

  record Hook(Symbol method, Node value) {}

  private final Form form;
  private final List<Object> values = new ArrayList<>();

  private Subclass(Run run, Form form) {
    super(run, form.id());
    this.form = form;
  }

  @Override
  Object answer(Object self, Method method, Object[] arguments) throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(self, method, arguments);
    } else if (method.getReturnType() == void.class) {
      new Interaction(this, method, arguments);
    }
    for (int i = 0; i < values.size(); i++) {
      if (form.hooks().get(i).method().names(method)) {
        return values.get(i);
      }
    }
    throw new Symbol.Misfit(new AbstractMethodError(method.toString()));
  }
}
