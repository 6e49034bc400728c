package mantic.worker;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Bytecode that turns values into objects and back. */
final class Boxing {
  private Boxing() {}

  private static String boxOf(Type type) {
    String keyword = type.getClassName();
    return switch (keyword) {
      case "int" -> "java/lang/Integer";
      case "char" -> "java/lang/Character";
      default -> "java/lang/" + Character.toUpperCase(keyword.charAt(0)) + keyword.substring(1);
    };
  }

  static void box(MethodVisitor code, Type type) {
    if (type.getSort() < Type.ARRAY) {
      String descriptor = "(" + type + ")L" + boxOf(type) + ";";
      code.visitMethodInsn(Opcodes.INVOKESTATIC, boxOf(type), "valueOf", descriptor, false);
    }
  }

  /** From the object on the stack to a value of that type, or to nothing for {@code void}. */
  static void unbox(MethodVisitor code, Type type) {
    if (type.getSort() == Type.VOID) {
      code.visitInsn(Opcodes.POP);
    } else if (type.getSort() >= Type.ARRAY) {
      code.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
    } else {
      code.visitTypeInsn(Opcodes.CHECKCAST, boxOf(type));
      String getter = type.getClassName() + "Value";
      code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, boxOf(type), getter, "()" + type, false);
    }
  }

  /** An array of the method's parameters, which start at that slot. */
  static void pushArguments(MethodVisitor code, String descriptor, int firstSlot) {
    Type[] parameters = Type.getArgumentTypes(descriptor);
    code.visitLdcInsn(parameters.length);
    code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    for (int i = 0, slot = firstSlot; i < parameters.length; slot += parameters[i++].getSize()) {
      code.visitInsn(Opcodes.DUP);
      code.visitLdcInsn(i);
      code.visitVarInsn(parameters[i].getOpcode(Opcodes.ILOAD), slot);
      box(code, parameters[i]);
      code.visitInsn(Opcodes.AASTORE);
    }
  }
}
