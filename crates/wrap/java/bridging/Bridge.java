package mantic.bridging;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A static method that makes one call, and tells {@code OracleCall} of it before and after. */
record Bridge(int opcode, String owner, String name, String descriptor, boolean isOfInterface)
    implements Opcodes {
  private static final String THROWABLE = "java/lang/Throwable";

  /** In the order of {@link Type#getSort}. */
  private static final String[] BOXES = {
    "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
  };

  boolean creates() {
    return name.equals("<init>");
  }

  /** As {@code OracleCall} names it. */
  String member() {
    String params =
        Arrays.stream(Type.getArgumentTypes(descriptor))
            .map(Type::getClassName)
            .collect(Collectors.joining(",", "(", ")"));
    return (hasReceiver() ? "" : owner.replace('/', '.') + ".") + name + params;
  }

  String ownDescriptor() {
    return Type.getMethodDescriptor(result(), params().toArray(Type[]::new));
  }

  private boolean hasReceiver() {
    return opcode != INVOKESTATIC && !creates();
  }

  private Type result() {
    return creates() ? Type.getObjectType(owner) : Type.getReturnType(descriptor);
  }

  private List<Type> params() {
    List<Type> params = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(descriptor)));
    if (hasReceiver()) {
      params.add(0, Type.getObjectType(owner));
    }
    return params;
  }

  void write(MethodVisitor code, String runtime, boolean hasFrames) {
    int call = params().stream().mapToInt(Type::getSize).sum();
    Label start = new Label();
    Label end = new Label();
    Label handler = new Label();
    code.visitCode();
    code.visitTryCatchBlock(start, end, handler, THROWABLE);
    writeBeginning(code, runtime);
    code.visitVarInsn(ASTORE, call);

    code.visitLabel(start);
    writeCall(code);
    code.visitLabel(end);
    int size = result().getSize();
    code.visitInsn(size == 0 ? ACONST_NULL : size == 1 ? DUP : DUP2);
    box(code, result());
    tell(code, runtime, call, "returned", "java/lang/Object");
    code.visitInsn(result().getOpcode(IRETURN));

    code.visitLabel(handler);
    if (hasFrames) {
      Object[] locals = new Object[call + 1];
      Arrays.fill(locals, TOP);
      locals[call] = runtime;
      code.visitFrame(F_FULL, locals.length, locals, 1, new Object[] {THROWABLE});
    }
    code.visitInsn(DUP);
    tell(code, runtime, call, "threw", THROWABLE);
    code.visitInsn(ATHROW);
    code.visitMaxs(0, 0);
    code.visitEnd();
  }

  private void writeBeginning(MethodVisitor code, String runtime) {
    List<Type> params = params();
    code.visitLdcInsn(member());
    code.visitInsn(hasReceiver() ? ICONST_1 : ICONST_0);
    code.visitIntInsn(SIPUSH, params.size());
    code.visitTypeInsn(ANEWARRAY, "java/lang/Object");
    for (int at = 0, slot = 0; at < params.size(); slot += params.get(at++).getSize()) {
      code.visitInsn(DUP);
      code.visitIntInsn(SIPUSH, at);
      code.visitVarInsn(params.get(at).getOpcode(ILOAD), slot);
      box(code, params.get(at));
      code.visitInsn(AASTORE);
    }
    String begin = "(Ljava/lang/String;Z[Ljava/lang/Object;)L" + runtime + ";";
    code.visitMethodInsn(INVOKESTATIC, runtime, "begin", begin, false);
  }

  private void writeCall(MethodVisitor code) {
    if (creates()) {
      code.visitTypeInsn(NEW, owner);
      code.visitInsn(DUP);
    }
    int slot = 0;
    for (Type param : params()) {
      code.visitVarInsn(param.getOpcode(ILOAD), slot);
      slot += param.getSize();
    }
    code.visitMethodInsn(opcode, owner, name, descriptor, isOfInterface);
  }

  /** Passes it the object on top of the stack. */
  private static void tell(MethodVisitor code, String runtime, int call, String name, String type) {
    code.visitVarInsn(ALOAD, call);
    code.visitInsn(SWAP);
    code.visitMethodInsn(INVOKEVIRTUAL, runtime, name, "(L" + type + ";)V", false);
  }

  private static void box(MethodVisitor code, Type type) {
    if (type.getSort() != Type.VOID && type.getSort() < BOXES.length) {
      String box = "java/lang/" + BOXES[type.getSort()];
      code.visitMethodInsn(INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";", false);
    }
  }
}
