package mantic.worker;

import java.util.function.ToIntFunction;
import mantic.runtime.Trace;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a method of the tests report its calls. It adds no jumps, so its frames stay valid. */
final class CallReporter extends MethodVisitor {
  private static final String TRACE = "mantic/runtime/Trace";
  private static final String OBJECT = "java/lang/Object";

  private final int freeSlot;
  private final ToIntFunction<CallSite> numbering;
  private boolean isRunByJUnit;

  /** A constructor that is called while there is none of these is {@code super} or {@code this}. */
  private int unconstructed;

  /** {@code numbering} gives {@link Trace#UNHEARD} for a site that is to stay as it is. */
  CallReporter(
      MethodVisitor code, int freeSlot, boolean isJUnit3Test, ToIntFunction<CallSite> numbering) {
    super(Opcodes.ASM9, code);
    this.freeSlot = freeSlot;
    this.numbering = numbering;
    isRunByJUnit = isJUnit3Test;
  }

  @Override
  public AnnotationVisitor visitAnnotation(String descriptor, boolean isVisible) {
    AnnotationVisitor annotation = super.visitAnnotation(descriptor, isVisible);
    if (!descriptor.startsWith("Lorg/junit/")) {
      return annotation;
    }
    isRunByJUnit = true;
    return new AnnotationVisitor(Opcodes.ASM9, annotation) {
      @Override
      public void visit(String name, Object value) {
        // JUnit 4 would run the test on another thread, against the machine's clock.
        if (!name.equals("timeout")) {
          super.visit(name, value);
        }
      }
    };
  }

  @Override
  public void visitCode() {
    super.visitCode();
    hook(isRunByJUnit ? "startTest" : "resume", "()V");
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    unconstructed += opcode == Opcodes.NEW ? 1 : 0;
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    CallSite site = new CallSite(owner.replace('/', '.'), name, descriptor, false);
    Runnable read = () -> super.visitFieldInsn(opcode, owner, name, descriptor);
    if (opcode == Opcodes.GETSTATIC && site.givesObject()) {
      report(site, new Type[0], read);
    } else {
      read.run();
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    Runnable call = () -> super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    boolean isNew = name.equals("<init>") && unconstructed > 0;
    unconstructed -= isNew ? 1 : 0;
    if (opcode == Opcodes.INVOKESPECIAL && !isNew) {
      call.run();
    } else if (name.equals("getResourceAsStream") && owner.startsWith("java/lang/")) {
      call.run();
      hook("inMemory", "(Ljava/io/InputStream;)Ljava/io/InputStream;");
    } else {
      boolean hasReceiver = opcode != Opcodes.INVOKESTATIC && !isNew;
      String stacked = hasReceiver ? "(L" + OBJECT + ";" + descriptor.substring(1) : descriptor;
      CallSite site = new CallSite(owner.replace('/', '.'), name, descriptor, hasReceiver);
      report(site, Type.getArgumentTypes(stacked), call);
    }
  }

  private void report(CallSite site, Type[] operands, Runnable instruction) {
    int number = numbering.applyAsInt(site);
    if (number == Trace.UNHEARD) {
      instruction.run();
      return;
    }
    int[] slots = new int[operands.length];
    for (int i = operands.length - 1, slot = freeSlot + 1;
        i >= 0;
        slot += operands[i--].getSize()) {
      slots[i] = slot;
      mv.visitVarInsn(operands[i].getOpcode(Opcodes.ISTORE), slot);
    }
    mv.visitIntInsn(Opcodes.SIPUSH, operands.length);
    mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
    for (int i = 0; i < operands.length; i++) {
      mv.visitInsn(Opcodes.DUP);
      mv.visitIntInsn(Opcodes.SIPUSH, i);
      mv.visitVarInsn(operands[i].getOpcode(Opcodes.ILOAD), slots[i]);
      Boxing.box(mv, operands[i]);
      mv.visitInsn(Opcodes.AASTORE);
    }
    mv.visitLdcInsn(number);
    hook("enter", "([Ljava/lang/Object;I)I");
    mv.visitVarInsn(Opcodes.ISTORE, freeSlot);
    for (int i = 0; i < operands.length; i++) {
      mv.visitVarInsn(operands[i].getOpcode(Opcodes.ILOAD), slots[i]);
    }
    instruction.run();
    mv.visitInsn(site.givesObject() ? Opcodes.DUP : Opcodes.ACONST_NULL);
    mv.visitVarInsn(Opcodes.ILOAD, freeSlot);
    hook("leave", "(Ljava/lang/Object;I)V");
  }

  private void hook(String name, String descriptor) {
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, TRACE, name, descriptor, false);
  }
}
