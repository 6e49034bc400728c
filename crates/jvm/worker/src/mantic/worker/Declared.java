package mantic.worker;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A small bean or record, generated as javac compiles the one that a witness declares. */
record Declared(boolean isRecord, List<Property> properties) implements Node {
  /** By name. Both versions load them from here. */
  static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();

  private static final int NESTED = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
  private static final Handle OBJECT_METHODS =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          "java/lang/runtime/ObjectMethods",
          "bootstrap",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
              + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;"
              + "[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
          false);

  record Property(String name, boolean hasGetter, Symbol type, Annotation annotation) {}

  record Annotation(Symbol type, boolean isOnGetter, boolean hasValue) {}

  static Declared read(Request in, List<Symbol> symbols) {
    Declared declared = new Declared(in.getFlag(), new ArrayList<>());
    for (int left = in.getInt(); left > 0; left--) {
      declared.properties.add(
          new Property(
              in.getText(),
              in.getFlag(),
              symbols.get(in.getInt()),
              in.getFlag()
                  ? new Annotation(symbols.get(in.getInt()), in.getFlag(), in.getFlag())
                  : null));
    }
    return declared;
  }

  @Override
  public Object evaluate(Run run) throws Throwable {
    List<Part> parts = new ArrayList<>();
    for (Property property : properties) {
      Annotation annotation = property.annotation;
      Class<?> annotationType = annotation == null ? null : annotation.type.type(run.side);
      parts.add(new Part(property, property.type.type(run.side), annotationType));
    }
    String owner = "ManticOwn" + Integer.toHexString((isRecord + parts.toString()).hashCode());
    if (!CLASSES.containsKey(owner)) {
      CLASSES.put(owner + "$Row", row(owner, parts));
      int access = Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT;
      CLASSES.put(owner, start(access, owner, owner, "java/lang/Object").toByteArray());
    }
    return run.side.loader.loadClass(owner + "$Row");
  }

  private ClassWriter start(int access, String name, String owner, String parent) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(Opcodes.V17, access, name, null, parent, null);
    type.visitInnerClass(
        owner + "$Row", owner, "Row", isRecord ? NESTED | Opcodes.ACC_FINAL : NESTED);
    return type;
  }

  private byte[] row(String owner, List<Part> parts) {
    String name = owner + "$Row";
    String parent = isRecord ? "java/lang/Record" : "java/lang/Object";
    int access = Opcodes.ACC_PUBLIC | (isRecord ? Opcodes.ACC_FINAL | Opcodes.ACC_RECORD : 0);
    ClassWriter type = start(access, name, owner, parent);
    parts.forEach(part -> part.write(type, name, isRecord));
    List<Part> given = isRecord ? parts : List.of();
    String parameters = String.join("", given.stream().map(Part::descriptor).toList());
    MethodVisitor code = method(type, "<init>", "(" + parameters + ")V");
    given.forEach(part -> code.visitParameter(part.name(), 0));
    for (int i = 0; i < given.size(); i++) {
      int at = i;
      given
          .get(i)
          .annotate(
              ElementType.PARAMETER, (it, seen) -> code.visitParameterAnnotation(at, it, seen));
    }
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", "()V", false);
    for (int i = 0; i < given.size(); i++) {
      given.get(i).store(code, name, i + 1);
    }
    end(code, Opcodes.RETURN);
    if (isRecord) {
      writeObjectMethod(type, name, parts, "toString", "()Ljava/lang/String;");
      writeObjectMethod(type, name, parts, "hashCode", "()I");
      writeObjectMethod(type, name, parts, "equals", "(Ljava/lang/Object;)Z");
    }
    return type.toByteArray();
  }

  private static void writeObjectMethod(
      ClassWriter type, String owner, List<Part> parts, String name, String descriptor) {
    List<Object> arguments = new ArrayList<>();
    arguments.add(Type.getObjectType(owner));
    arguments.add(String.join(";", parts.stream().map(Part::name).toList()));
    for (Part part : parts) {
      arguments.add(new Handle(Opcodes.H_GETFIELD, owner, part.name(), part.descriptor(), false));
    }
    MethodVisitor code = method(type, name, descriptor);
    for (int slot = 0; slot <= Type.getArgumentTypes(descriptor).length; slot++) {
      code.visitVarInsn(Opcodes.ALOAD, slot);
    }
    String withReceiver = "(L" + owner + ";" + descriptor.substring(1);
    code.visitInvokeDynamicInsn(name, withReceiver, OBJECT_METHODS, arguments.toArray());
    end(code, Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
  }

  private static MethodVisitor method(ClassWriter type, String name, String descriptor) {
    return type.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
  }

  private static void end(MethodVisitor code, int opcode) {
    code.visitInsn(opcode);
    code.visitMaxs(0, 0);
  }

  /** A property with its classes. Its text is the same in both versions. */
  private record Part(Property property, Class<?> type, Class<?> annotation) {
    String name() {
      return property.name;
    }

    String descriptor() {
      return Type.getDescriptor(type);
    }

    void write(ClassWriter writer, String owner, boolean isRecord) {
      int open = property.hasGetter ? Opcodes.ACC_PRIVATE : Opcodes.ACC_PUBLIC;
      int access = isRecord ? Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL : open;
      annotate(
          ElementType.FIELD,
          writer.visitField(access, name(), descriptor(), null, null)::visitAnnotation);
      if (isRecord) {
        annotate(
            ElementType.RECORD_COMPONENT,
            writer.visitRecordComponent(name(), descriptor(), null)::visitAnnotation);
        MethodVisitor accessor = method(writer, name(), "()" + descriptor());
        annotate(ElementType.METHOD, accessor::visitAnnotation);
        load(accessor, owner);
      }
      String title = Character.toUpperCase(name().charAt(0)) + name().substring(1);
      if (property.hasGetter) {
        MethodVisitor getter = method(writer, "get" + title, "()" + descriptor());
        if (annotation != null && property.annotation.isOnGetter) {
          writeAnnotation(getter::visitAnnotation);
        }
        load(getter, owner);
      }
      if (property.hasGetter && !isRecord) {
        MethodVisitor setter = method(writer, "set" + title, "(" + descriptor() + ")V");
        store(setter, owner, 1);
        end(setter, Opcodes.RETURN);
      }
    }

    /** One on a record's component goes to each of its parts that it may stand on. */
    void annotate(ElementType place, BiFunction<String, Boolean, AnnotationVisitor> visitor) {
      if (annotation != null && !property.annotation.isOnGetter) {
        Target target = annotation.getAnnotation(Target.class);
        if (target == null || List.of(target.value()).contains(place)) {
          writeAnnotation(visitor);
        }
      }
    }

    private void writeAnnotation(BiFunction<String, Boolean, AnnotationVisitor> visitor) {
      AnnotationVisitor written = visitor.apply(Type.getDescriptor(annotation), true);
      if (property.annotation.hasValue) {
        written.visit("value", "b");
      }
      written.visitEnd();
    }

    private void load(MethodVisitor code, String owner) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitFieldInsn(Opcodes.GETFIELD, owner, name(), descriptor());
      end(code, Opcodes.ARETURN);
    }

    void store(MethodVisitor code, String owner, int slot) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitVarInsn(Opcodes.ALOAD, slot);
      code.visitFieldInsn(Opcodes.PUTFIELD, owner, name(), descriptor());
    }

    @Override
    public String toString() {
      Annotation given = property.annotation;
      String marks = given == null ? "" : given.isOnGetter + " " + given.hasValue;
      return name() + property.hasGetter + type + annotation + marks;
    }
  }
}
