package mantic.runtime;

import java.lang.reflect.InvocationHandler;

/** A generated subclass, whose overriding methods ask a handler. */
public interface Overriding {
  InvocationHandler mantic$handler();
}
