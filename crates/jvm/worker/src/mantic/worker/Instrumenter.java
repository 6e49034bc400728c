package mantic.worker;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import mantic.runtime.Loggers;
import mantic.runtime.Probe;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Rewrites the classes of one version so that they count steps and report what they do. */
final class Instrumenter {
  static final String GUARD = "mantic/runtime/Guard";
  static final String MUTANTS = "mantic/runtime/Mutants";
  static final String PROBE = "mantic/runtime/Probe";
  static final String SETTINGS = "mantic/runtime/Settings";
  static final String WORLD = "mantic/runtime/World";

  private final int side;

  /** For each changed method, the ids of its marks by the index of their instruction. */
  private final Map<String, Map<Integer, Integer>> marks;

  /** The classes whose static methods a scenario may double. */
  private final Set<String> staticEntries;

  Instrumenter(int side, Map<String, Map<Integer, Integer>> marks, Set<String> staticEntries) {
    this.side = side;
    this.marks = marks;
    this.staticEntries = staticEntries;
  }

  boolean hasChangedCode(String className) {
    return marks.keySet().stream().anyMatch(method -> method.startsWith(className + "."));
  }

  /** A method is named as {@code java.lang.String.charAt(I)C}. */
  static int hashOf(String method) {
    return (method.hashCode() * 0x9E3779B9) >>> 16;
  }

  static boolean readsClock(String owner, String name) {
    return owner.equals("java/lang/System")
        && (name.equals("currentTimeMillis") || name.equals("nanoTime"));
  }

  /** {@code mutants} is null for a class that is to have none. */
  byte[] rewrite(byte[] original, MutatedClass mutants) {
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      try {
        ClassReader reader = new ClassReader(original);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new Rewriter(reader, writer, mutants, tooLarge), 0);
        return writer.toByteArray();
      } catch (MethodTooLargeException e) {
        // It stays as it is. The patched JDK and the watchdog still hold it.
        if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
          throw e;
        }
      }
    }
  }

  private final class Rewriter extends ClassVisitor {
    private final String owner;
    private final MutatedClass mutants;
    private final Set<String> untouched;
    private final SkippableCalls calls;

    Rewriter(ClassReader reader, ClassWriter writer, MutatedClass mutants, Set<String> untouched) {
      super(Opcodes.ASM9, writer);
      this.mutants = mutants;
      this.untouched = untouched;
      owner = reader.getClassName().replace('/', '.');
      calls = new SkippableCalls(reader);
    }

    /** A double of a class is a subclass, so neither the class nor its methods stay final. */
    @Override
    public void visit(
        int version, int access, String name, String signature, String parent, String[] others) {
      boolean isValue = "java/lang/Record".equals(parent) || (access & Opcodes.ACC_ENUM) != 0;
      int opened = isValue ? access : access & ~Opcodes.ACC_FINAL;
      super.visit(version, opened, name, signature, parent, others);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] thrown) {
      int opened = access & ~Opcodes.ACC_FINAL;
      MethodVisitor code = super.visitMethod(opened, name, descriptor, signature, thrown);
      int entry = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
      if ((access & entry) == entry && staticEntries.contains(owner)) {
        code = new StaticEntry(code, owner, name, descriptor);
      }
      String method = owner + "." + name + descriptor;
      if (untouched.contains(name + descriptor)) {
        Footprint.unprobed.add(hashOf(method));
        return code;
      }
      int firstSite = hashOf(method) << 16 | hashOf(method + side) & (Probe.SLOTS - 1);
      boolean isInitialiser = name.equals("<clinit>");
      code = new CostCounter(code, isInitialiser);
      code = Loggers.has(owner) ? code : new OutputWatcher(code);
      code = isInitialiser ? code : new BranchReporter(code, firstSite);
      IntConsumer marker = marks.containsKey(method) ? marker(code, marks.get(method)) : null;
      var sites = mutants == null ? null : mutants.sitesOf(name + descriptor);
      if (sites == null) {
        return marker == null ? code : new Numbering(code, marker);
      }
      IntConsumer marking = marker == null ? instruction -> {} : marker;
      if (mutants.isPlanted) {
        Planter planter = new Planter(code, sites, calls);
        return new Numbering(planter, marking.andThen(planter::moveTo));
      }
      Mutator mutator = new Mutator(code, sites, mutants.operands, descriptor, calls);
      return new Numbering(mutator, marking.andThen(mutator::moveTo));
    }

    @Override
    public void visitEnd() {
      calls.writeMethods(cv);
      super.visitEnd();
    }
  }

  /** Puts a probe at each changed block. */
  private static IntConsumer marker(MethodVisitor code, Map<Integer, Integer> ids) {
    return instruction -> {
      Integer id = ids.get(instruction);
      if (id != null) {
        code.visitLdcInsn(id);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "mark", "(I)V", false);
      }
    };
  }
}
