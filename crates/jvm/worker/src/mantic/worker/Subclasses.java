package mantic.worker;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mantic.runtime.Overriding;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Generates subclasses whose methods ask a handler, as {@code Proxy} does for interfaces. */
final class Subclasses {
  private static final String HANDLER = "mantic$handler";
  private static final String METHODS = "mantic$methods";
  private static final String HANDLER_TYPE = Type.getDescriptor(InvocationHandler.class);
  private static final String METHODS_TYPE = Type.getDescriptor(Method[].class);

  private final ClassLoader loader;
  private final Map<String, Class<?>> generated = new HashMap<>();
  private final Map<String, Constructor<?>> allocators = new HashMap<>();

  Subclasses(ClassLoader loader) {
    this.loader = loader;
  }

  /** An object on which no constructor has run, and whose every method asks the handler. */
  Object hollow(Class<?> type, InvocationHandler handler) throws ReflectiveOperationException {
    Class<?> subclass = subclass(type, null, List.of());
    if (!allocators.containsKey(type.getName())) {
      // What serialisation uses. It is named by reflection, since javac warns of it.
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      Object allocator =
          factory
              .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
              .invoke(
                  factory.getMethod("getReflectionFactory").invoke(null),
                  subclass,
                  Object.class.getConstructor());
      allocators.put(type.getName(), (Constructor<?>) allocator);
    }
    Object object = allocators.get(type.getName()).newInstance();
    subclass.getField(HANDLER).set(object, handler);
    return object;
  }

  /** An object whose abstract methods and hooks ask the handler. */
  Object implementing(
      Constructor<?> inherited, List<Symbol> hooks, InvocationHandler handler, Object[] arguments)
      throws Throwable {
    List<Object> all = new ArrayList<>(Arrays.asList(arguments));
    all.add(0, handler);
    try {
      Class<?> subclass = subclass(inherited.getDeclaringClass(), inherited, hooks);
      return subclass.getConstructors()[0].newInstance(all.toArray());
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private Class<?> subclass(Class<?> parent, Constructor<?> inherited, List<Symbol> hooks)
      throws ReflectiveOperationException {
    int variant = inherited == null ? 0 : Type.getConstructorDescriptor(inherited).hashCode();
    for (Symbol hook : hooks) {
      variant = variant * 1_000_003 + hook.id;
    }
    String prefix = Version.isUnderTest(parent) ? "" : "mantic.made.";
    String name = prefix + parent.getName() + "$Mantic" + Integer.toHexString(variant);
    if (!generated.containsKey(name)) {
      List<Method> methods = overridden(parent, inherited == null, hooks);
      byte[] bytes = bytesOf(name.replace('.', '/'), parent, inherited, methods);
      Class<?> subclass = Version.define(loader, name, bytes);
      Field table = subclass.getField(METHODS);
      table.set(null, methods.toArray(new Method[0]));
      generated.put(name, subclass);
    }
    return generated.get(name);
  }

  private static List<Method> overridden(Class<?> parent, boolean isHollow, List<Symbol> hooks) {
    Map<String, Method> nearest = new TreeMap<>();
    for (Class<?> owner = parent; owner != Object.class; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        nearest.putIfAbsent(method.getName() + Type.getMethodDescriptor(method), method);
      }
    }
    for (Method method : parent.getMethods()) {
      nearest.putIfAbsent(method.getName() + Type.getMethodDescriptor(method), method);
    }
    int fixed = Modifier.STATIC | Modifier.PRIVATE | Modifier.FINAL;
    List<Method> methods = new ArrayList<>(nearest.values());
    methods.removeIf(
        it ->
            (it.getModifiers() & fixed) != 0
                || it.isBridge()
                || it.getName().equals("finalize")
                || !(isHollow
                    || Modifier.isAbstract(it.getModifiers())
                    || hooks.stream().anyMatch(hook -> hook.names(it))));
    return methods;
  }

  private static byte[] bytesOf(
      String name, Class<?> parent, Constructor<?> inherited, List<Method> methods) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String[] interfaces = {Type.getInternalName(Overriding.class)};
    int open = Opcodes.ACC_PUBLIC;
    type.visit(Opcodes.V17, open, name, null, Type.getInternalName(parent), interfaces);
    type.visitField(open, HANDLER, HANDLER_TYPE, null, null);
    type.visitField(open | Opcodes.ACC_STATIC, METHODS, METHODS_TYPE, null, null);
    MethodVisitor getter = type.visitMethod(open, HANDLER, "()" + HANDLER_TYPE, null, null);
    pushHandler(getter, name);
    end(getter, Type.getType(Object.class));
    if (inherited != null) {
      writeConstructor(type, name, inherited);
    }
    for (int i = 0; i < methods.size(); i++) {
      writeMethod(type, name, methods.get(i), i);
    }
    return type.toByteArray();
  }

  private static void writeConstructor(ClassWriter type, String name, Constructor<?> inherited) {
    String descriptor = Type.getConstructorDescriptor(inherited);
    String own = "(" + HANDLER_TYPE + descriptor.substring(1);
    MethodVisitor code = type.visitMethod(Opcodes.ACC_PUBLIC, "<init>", own, null, null);
    // First, since the inherited constructor may call an abstract method.
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitVarInsn(Opcodes.ALOAD, 1);
    code.visitFieldInsn(Opcodes.PUTFIELD, name, HANDLER, HANDLER_TYPE);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    int slot = 2;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
      slot += parameter.getSize();
    }
    String parent = Type.getInternalName(inherited.getDeclaringClass());
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", descriptor, false);
    end(code, Type.VOID_TYPE);
  }

  private static void writeMethod(ClassWriter type, String name, Method method, int index) {
    String descriptor = Type.getMethodDescriptor(method);
    MethodVisitor code =
        type.visitMethod(Opcodes.ACC_PUBLIC, method.getName(), descriptor, null, null);
    pushHandler(code, name);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETSTATIC, name, METHODS, METHODS_TYPE);
    code.visitLdcInsn(index);
    code.visitInsn(Opcodes.AALOAD);
    Boxing.pushArguments(code, descriptor, 1);
    code.visitMethodInsn(
        Opcodes.INVOKEINTERFACE,
        Type.getInternalName(InvocationHandler.class),
        "invoke",
        "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;",
        true);
    Boxing.unbox(code, Type.getReturnType(descriptor));
    end(code, Type.getReturnType(descriptor));
  }

  private static void pushHandler(MethodVisitor code, String name) {
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETFIELD, name, HANDLER, HANDLER_TYPE);
  }

  private static void end(MethodVisitor code, Type returned) {
    code.visitInsn(returned.getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }
}
