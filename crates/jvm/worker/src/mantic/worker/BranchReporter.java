package mantic.worker;

import java.util.Set;
import mantic.runtime.Probe;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Shows the probe the operands of each branch. It adds no jump and leaves the stack as it was, so
 * the method's stack map frames stay valid.
 */
final class BranchReporter extends MethodVisitor {
  private static final Set<String> MATCHERS =
      Set.of("equals", "equalsIgnoreCase", "startsWith", "endsWith", "contains", "indexOf");
  private static final Set<String> LOOKUPS = Set.of("get", "containsKey", "contains");
  private static final String OBJECT = "Ljava/lang/Object;";

  private int site;

  BranchReporter(MethodVisitor code, int firstSite) {
    super(Opcodes.ASM9, code);
    site = firstSite;
  }

  private void probe(String name, String operands, String returned) {
    probe(Instrumenter.PROBE, name, operands, returned);
  }

  private void probe(String owner, String name, String operands, String returned) {
    super.visitLdcInsn(site);
    site = site & -Probe.SLOTS | (site * 31421 + 6927) & (Probe.SLOTS - 1);
    String descriptor = "(" + operands + "I)" + returned;
    super.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    probe("enter", "", "V");
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE) {
      super.visitInsn(Opcodes.DUP);
      probe("test", "I", "V");
    } else if (opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE) {
      super.visitInsn(Opcodes.DUP2);
      probe("compare", opcode <= Opcodes.IF_ICMPLE ? "II" : OBJECT + OBJECT, "V");
    } else if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
      super.visitInsn(Opcodes.DUP);
      probe("test", OBJECT, "V");
    }
    super.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.LCMP) {
      probe("compare", "JJ", "I");
    } else if (opcode >= Opcodes.FCMPL && opcode <= Opcodes.DCMPG) {
      boolean nanIsLess = opcode == Opcodes.FCMPL || opcode == Opcodes.DCMPL;
      super.visitInsn(nanIsLess ? Opcodes.ICONST_M1 : Opcodes.ICONST_1);
      probe("compare", opcode <= Opcodes.FCMPG ? "FFI" : "DDI", "I");
    } else {
      super.visitInsn(opcode);
    }
  }

  private void select(int low, int high) {
    super.visitInsn(Opcodes.DUP);
    super.visitLdcInsn(low);
    super.visitLdcInsn(high);
    probe("select", "III", "V");
  }

  @Override
  public void visitTableSwitchInsn(int low, int high, Label otherwise, Label... targets) {
    select(low, high);
    super.visitTableSwitchInsn(low, high, otherwise, targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    if (keys.length > 0) {
      select(keys[0], keys[keys.length - 1]);
    }
    super.visitLookupSwitchInsn(otherwise, keys, targets);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (opcode == Opcodes.GETSTATIC && descriptor.equals("Ljava/util/regex/Pattern;")) {
      super.visitInsn(Opcodes.DUP);
      probe("pattern", descriptor, "V");
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    boolean takesOneObject =
        descriptor.startsWith("(L") && descriptor.indexOf(';') + 1 == descriptor.indexOf(')');
    if (owner.equals("java/lang/String") && takesOneObject && MATCHERS.contains(name)) {
      super.visitInsn(Opcodes.DUP2);
      probe("match", OBJECT + OBJECT, "V");
    } else if (takesOneObject && opcode != Opcodes.INVOKESTATIC && owner.startsWith("java/util/")) {
      boolean isTable = owner.endsWith("Map") || owner.endsWith("Set") || owner.endsWith("table");
      boolean isPattern = owner.equals("java/util/regex/Pattern") && name.equals("matcher");
      if (isPattern || isTable && LOOKUPS.contains(name)) {
        super.visitInsn(Opcodes.DUP2);
        probe("mantic/runtime/Lookups", isPattern ? "pattern" : "key", OBJECT + OBJECT, "V");
      }
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
  }
}
