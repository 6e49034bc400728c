package mantic.worker;

import java.util.Set;
import org.objectweb.asm.Type;

/** A place where a test calls a method or a constructor, or reads a static field. */
record CallSite(String owner, String name, String descriptor, boolean hasReceiver) {
  /** A trace holds objects of these classes by their content, so how they arose is of no use. */
  private static final Set<String> PLAIN =
      Set.of(
          "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Character",
          "java.lang.Class",
          "java.lang.Double",
          "java.lang.Float",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Short",
          "java.lang.String",
          "java.lang.StringBuffer",
          "java.lang.StringBuilder");

  boolean isJdk() {
    return owner.startsWith("java.") || owner.startsWith("javax.");
  }

  Type result() {
    if (name.equals("<init>")) {
      return Type.getObjectType(owner.replace('.', '/'));
    }
    return descriptor.startsWith("(") ? Type.getReturnType(descriptor) : Type.getType(descriptor);
  }

  boolean givesObject() {
    return result().getSort() == Type.OBJECT && !PLAIN.contains(result().getClassName());
  }

  /** Whether it could be a call of the project's code, or make or change an object for one. */
  boolean mayMatter() {
    boolean isOnArray = owner.startsWith("[");
    return !isOnArray && (!isJdk() || (!PLAIN.contains(owner) && (hasReceiver || givesObject())));
  }
}
