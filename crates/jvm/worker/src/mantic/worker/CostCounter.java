package mantic.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes a method pay the guard for its loops and allocations, and live in the controlled world. */
final class CostCounter extends MethodVisitor {
  /** The most stack slots that this class, the probes and the mutants add at one place. */
  private static final int EXTRA_STACK = 5;

  /** JDK methods that allocate as many elements as their last argument, an int, says. */
  private static final Set<String> SIZED =
      Set.of(
          "<init>",
          "repeat",
          "setLength",
          "ensureCapacity",
          "copyOf",
          "allocate",
          "allocateDirect",
          "newInstance");

  private static final Set<String> CONTAINERS =
      Set.of(
          "java/io/ByteArrayOutputStream",
          "java/io/CharArrayWriter",
          "java/io/StringWriter",
          "java/lang/String",
          "java/lang/StringBuffer",
          "java/lang/StringBuilder",
          "java/lang/reflect/Array",
          "java/nio/ByteBuffer",
          "java/nio/CharBuffer",
          "java/util/ArrayDeque",
          "java/util/ArrayList",
          "java/util/Arrays",
          "java/util/BitSet",
          "java/util/HashMap",
          "java/util/HashSet",
          "java/util/Hashtable",
          "java/util/IdentityHashMap",
          "java/util/LinkedHashMap",
          "java/util/LinkedHashSet",
          "java/util/PriorityQueue",
          "java/util/Vector");

  /** The JDK reads many properties of its own, so only the calls of other code are noted. */
  private static final Set<String> SETTING_READERS =
      Set.of(
          "java/lang/System.getProperty",
          "java/lang/System.getenv",
          "java/lang/Boolean.getBoolean",
          "java/lang/Integer.getInteger",
          "java/lang/Long.getLong");

  private final boolean isInitialiser;

  // A list, since every identity hash is the same in a searching worker.
  private final List<Label> passed = new ArrayList<>();

  CostCounter(MethodVisitor code, boolean isInitialiser) {
    super(Opcodes.ASM9, code);
    this.isInitialiser = isInitialiser;
  }

  private void guard(String name, String descriptor) {
    super.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.GUARD, name, descriptor, false);
  }

  private void chargeLength() {
    if (!isInitialiser) {
      super.visitInsn(Opcodes.DUP);
      guard("allocate", "(I)V");
    }
  }

  private void chargeResult(String descriptor) {
    if (descriptor.endsWith(")Ljava/lang/String;")
        || descriptor.endsWith(")Ljava/util/regex/Pattern;")
        || descriptor.contains(")Ljava/math/Big")) {
      super.visitInsn(Opcodes.DUP);
      guard("made", "(Ljava/lang/Object;)V");
    }
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (isInitialiser) {
      guard("enterInitialiser", "()V");
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (isInitialiser && opcode == Opcodes.RETURN) {
      guard("leaveInitialiser", "()V");
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitLabel(Label label) {
    passed.add(label);
    super.visitLabel(label);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    // Elsewhere a conditional jump is counted by its branch probe.
    if ((opcode == Opcodes.GOTO || isInitialiser) && passed.contains(target)) {
      guard("loop", "()V");
    }
    super.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    if (opcode == Opcodes.NEWARRAY) {
      chargeLength();
    }
    super.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.ANEWARRAY) {
      chargeLength();
    }
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    if (dimensions >= 2) {
      super.visitInsn(Opcodes.DUP2);
      guard("allocate", "(II)V");
    }
    super.visitMultiANewArrayInsn(descriptor, dimensions);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle linker, Object... args) {
    super.visitInvokeDynamicInsn(name, descriptor, linker, args);
    chargeResult(descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    if (!owner.startsWith("java/")) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      return;
    }
    if (SETTING_READERS.contains(owner + "." + name)) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.SETTINGS, name, descriptor, false);
      return;
    }
    String inWorld = descriptorInWorld(owner, name, descriptor);
    if (inWorld != null) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, Instrumenter.WORLD, name, inWorld, false);
      return;
    }
    boolean takesSize = descriptor.contains("I)") && !descriptor.contains("[I)");
    if (takesSize && SIZED.contains(name) && CONTAINERS.contains(owner)) {
      chargeLength();
    } else if (owner.equals("java/lang/reflect/Array") && name.equals("newInstance")) {
      super.visitInsn(Opcodes.DUP);
      guard("allocate", "([I)V");
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    chargeResult(descriptor);
  }

  /** The descriptor of the world's stand-in for a JDK method, or null if it has none. */
  private static String descriptorInWorld(String owner, String name, String descriptor) {
    if (Instrumenter.readsClock(owner, name)) {
      return descriptor;
    }
    return switch (owner + "." + name + descriptor) {
      case "java/lang/Thread.sleep(J)V",
          "java/lang/Thread.sleep(JI)V",
          "java/lang/StrictMath.random()D",
          "java/util/Collections.shuffle(Ljava/util/List;)V" ->
          descriptor;
      case "java/util/concurrent/TimeUnit.sleep(J)V" -> "(Ljava/util/concurrent/TimeUnit;J)V";
      default -> null;
    };
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(stack + EXTRA_STACK, locals);
  }
}
