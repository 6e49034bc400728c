package mantic.worker;

import java.util.ArrayList;
import java.util.List;

/** An object as a framework builds it. Each version may want its dependencies in its own way. */
record Bean(Node[] dependencies, Wiring[] versions) implements Node {
  /** For a parameter of a type that only one version has: a double, or else null. */
  private static final int UNKNOWN = -1;

  private static final int NULL = -2;

  /** A constructor, a field or a method, with the index of the dependency for each parameter. */
  record Injection(Symbol member, int[] given) {
    Object apply(Run run, Object bean, Object[] dependencies) throws Throwable {
      List<Object> arguments = new ArrayList<>(bean == null ? List.of() : List.of(bean));
      for (int i = 0; i < given.length; i++) {
        arguments.add(
            switch (given[i]) {
              case UNKNOWN -> unknown(run, i);
              case NULL -> null;
              default -> dependencies[given[i]];
            });
      }
      run.lastCalled = member.id;
      return member.apply(run.side, arguments.toArray());
    }

    private Object unknown(Run run, int parameter) throws ReflectiveOperationException {
      Class<?> type = member.parameterType(run.side, parameter);
      return new TestDouble(run, ProxyHandler.UNWATCHED, TestDouble.UNKNOWN_TYPE, type).object();
    }
  }

  /** The constructor comes first. */
  record Wiring(List<Injection> injections) {
    static Wiring read(Request in, List<Symbol> symbols) {
      List<Injection> injections = new ArrayList<>();
      for (int left = in.getInt(); left > 0; left--) {
        Injection injection = new Injection(symbols.get(in.getInt()), new int[in.getInt()]);
        for (int i = 0; i < injection.given.length; i++) {
          injection.given[i] = in.getInt();
        }
        injections.add(injection);
      }
      return new Wiring(injections);
    }
  }

  static Bean read(Request in, List<Symbol> symbols) {
    Node[] dependencies = Node.readAll(in, symbols);
    return new Bean(
        dependencies, new Wiring[] {Wiring.read(in, symbols), Wiring.read(in, symbols)});
  }

  @Override
  public Object evaluate(Run run) throws Throwable {
    Object[] values = Node.evaluateAll(dependencies, run);
    Object bean = null;
    for (Injection injection : versions[run.side.index].injections()) {
      Object result = injection.apply(run, bean, values);
      bean = bean == null ? result : bean;
    }
    return bean;
  }
}
