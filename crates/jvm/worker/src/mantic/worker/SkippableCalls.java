package mantic.worker;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The calls of one class that a mutant removes. Skipping a call takes a jump, so each moves into a
 * method of its own, whose one stack map frame is known.
 */
final class SkippableCalls {
  record Call(
      int opcode, String owner, String name, String descriptor, boolean onInterface, int mutant) {}

  private static final int MAJOR_VERSION_OFFSET = 6;

  private final String owner;
  private final boolean isInterface;
  private final boolean hasFrames;
  private final List<Call> calls = new ArrayList<>();

  SkippableCalls(ClassReader reader) {
    owner = reader.getClassName();
    isInterface = (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0;
    hasFrames = reader.readUnsignedShort(MAJOR_VERSION_OFFSET) >= Opcodes.V1_6;
  }

  void invoke(MethodVisitor code, Call call) {
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, owner, nameOf(calls.size()), descriptorOf(call), isInterface);
    calls.add(call);
  }

  private static String nameOf(int index) {
    return "mantic$" + index;
  }

  private String descriptorOf(Call call) {
    if (call.opcode() == Opcodes.INVOKESTATIC) {
      return call.descriptor();
    }
    String receiver = call.opcode() == Opcodes.INVOKESPECIAL ? owner : call.owner();
    return "(" + Type.getObjectType(receiver).getDescriptor() + call.descriptor().substring(1);
  }

  void writeMethods(ClassVisitor type) {
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    for (int i = 0; i < calls.size(); i++) {
      MethodVisitor code =
          type.visitMethod(access, nameOf(i), descriptorOf(calls.get(i)), null, null);
      writeBody(new CostCounter(code, false), calls.get(i));
    }
  }

  private void writeBody(MethodVisitor code, Call call) {
    Label end = new Label();
    code.visitCode();
    code.visitLdcInsn(call.mutant());
    code.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.MUTANTS, "skipsCall", "(I)Z", false);
    code.visitJumpInsn(Opcodes.IFNE, end);
    int slots = 0;
    for (Type argument : Type.getArgumentTypes(descriptorOf(call))) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slots);
      slots += argument.getSize();
    }
    code.visitMethodInsn(
        call.opcode(), call.owner(), call.name(), call.descriptor(), call.onInterface());
    Type result = Type.getReturnType(call.descriptor());
    code.visitInsn(result.getOpcode(Opcodes.IRETURN));
    code.visitLabel(end);
    if (hasFrames) {
      code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    }
    // Only a call whose result is dropped is ever skipped, so any value will do.
    code.visitInsn(
        switch (result.getSort()) {
          case Type.VOID -> Opcodes.NOP;
          case Type.LONG -> Opcodes.LCONST_0;
          case Type.FLOAT -> Opcodes.FCONST_0;
          case Type.DOUBLE -> Opcodes.DCONST_0;
          case Type.ARRAY, Type.OBJECT -> Opcodes.ACONST_NULL;
          default -> Opcodes.ICONST_0;
        });
    code.visitInsn(result.getOpcode(Opcodes.IRETURN));
    code.visitMaxs(slots, slots);
    code.visitEnd();
  }
}
