package mantic.worker;

import java.io.File;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import mantic.runtime.Stop;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Routes the JDK's effects through the guard and its clock and chance through the world. Patching
 * the JDK rather than its callers also covers reflection and the JDK's own uses.
 */
final class JdkPatches {
  private static final String GUARD = Instrumenter.GUARD;
  private static final String WORLD = Instrumenter.WORLD;
  private static final String READS = "mantic/runtime/Reads";
  private static final String SCRATCH = "mantic/runtime/Scratch";
  private static final String TASKS = "mantic/runtime/Tasks";
  private static final String SETTINGS = Instrumenter.SETTINGS;

  /** Code to put first in the methods whose name and descriptor start with {@code method}. */
  private record Prologue(String method, boolean isWholeBody, Consumer<MethodVisitor> code) {}

  private final Map<String, List<Prologue>> prologues = new LinkedHashMap<>();

  JdkPatches() {
    guardFiles();
    pass("java/lang/Runtime", "exit(", 1, "exit", "(I)V");
    pass("java/lang/Runtime", "halt(", 1, "exit", "(I)V");
    refuse(Stop.PROCESS, "java/lang/ProcessBuilder", "start");
    refuse(Stop.PROCESS, "java/lang/ProcessHandleImpl", "destroyProcess");
    refuse(Stop.NETWORK, "sun/nio/ch/Net", "socket serverSocket");
    refuse(Stop.NETWORK, "sun/nio/ch/UnixDomainSockets", "socket");
    refuse(
        Stop.NETWORK, "java/net/InetAddress", "getAllByName0 getHostFromNameService isReachable");
    pass("java/lang/Runtime", "load0(", 1, "loadNativeFor", "(Ljava/lang/Class;)V");
    pass("java/lang/Runtime", "loadLibrary0(", 1, "loadNativeFor", "(Ljava/lang/Class;)V");
    pass("java/lang/Thread", "start(", 0, "startThread", "(Ljava/lang/Thread;)V");
    pass("java/math/BigInteger", "pow(I)", 1, "grow", "(I)V");
    pass("java/math/BigInteger", "shiftLeft(I)", 1, "grow", "(I)V");
    pass("jdk/internal/util/ArraysSupport", "newLength(", 0, "enlarge", "(II)V");
    controlWorld();
    holdTasks();
  }

  private void holdTasks() {
    String home = "java/util/concurrent/";
    for (String executor :
        List.of("CompletableFuture$ThreadPerTaskExecutor", "ForkJoinPool", "ThreadPoolExecutor")) {
      offer(home + executor, "execute", "take", "java/lang/Runnable");
    }
    String timer = home + "ScheduledThreadPoolExecutor";
    offer(timer, "delayedExecute", "schedule", home + "RunnableScheduledFuture");
    tell(TASKS, home + "CompletableFuture", "waitingGet timedGet", "catchUp");
    tell(TASKS, home + "CountDownLatch", "await", "catchUp");
    tell(TASKS, home + "FutureTask", "awaitDone", "catchUp");
  }

  /** The method returns at once if the hook takes its one argument. */
  private void offer(String owner, String method, String hook, String type) {
    add(
        owner,
        method + "(L" + type + ";)V",
        code -> {
          Label declined = new Label();
          code.visitVarInsn(Opcodes.ALOAD, 1);
          code.visitMethodInsn(Opcodes.INVOKESTATIC, TASKS, hook, "(L" + type + ";)Z", false);
          code.visitJumpInsn(Opcodes.IFEQ, declined);
          code.visitInsn(Opcodes.RETURN);
          code.visitLabel(declined);
          code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
          // The body may start with a frame of its own.
          code.visitInsn(Opcodes.NOP);
        });
  }

  private void guardFiles() {
    write("java/io/FileOutputStream", "open(", 1, "change", String.class);
    write("java/io/RandomAccessFile", "open(", 1, "open", String.class, int.class);
    String changing = "createNewFile delete deleteOnExit mkdir renameTo setLastModified";
    for (String name :
        (changing + " setReadOnly setWritable setReadable setExecutable").split(" ")) {
      write("java/io/File", name + "(", 0, "change", File.class);
    }
    write("java/io/File", "renameTo(", 1, "change", File.class);
    String inFolder = "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;)";
    write("java/io/File", inFolder, 2, "changeIn", File.class);
    for (String stream : List.of("java/io/FileOutputStream", "java/io/RandomAccessFile")) {
      write(stream, "write([B)", 1, "write", byte[].class);
      write(stream, "write([BII)", 3, "write", int.class);
    }
    write("sun/nio/ch/FileChannelImpl", "write(Ljava/nio/", 1, "write", ByteBuffer.class);
    refuse(Stop.FILE, "sun/nio/fs/UnixFileAttributeViews$Basic", "setTimes");
    refuse(Stop.FILE, "sun/nio/fs/UnixFileAttributeViews$Posix", "setMode setOwners");
    refuse(Stop.FILE, "sun/nio/fs/UnixSecureDirectoryStream", "implDelete move newByteChannel");
    read("java/io/FileInputStream", "open(", 1, "file", String.class);
    read("java/io/RandomAccessFile", "open(", 1, "file", String.class);
    read("java/io/File", "normalizedList(", 0, "folder", File.class);
    read("java/lang/NoClassDefFoundError", "<init>(Ljava/", 1, "classIsMissing", String.class);
    Class<?> provider = FileSystems.getDefault().provider().getClass();
    for (; provider.getName().startsWith("sun."); provider = provider.getSuperclass()) {
      String owner = Type.getInternalName(provider);
      refuse(Stop.FILE, owner, "createSymbolicLink createLink");
      for (String name : List.of("createDirectory", "implDelete", "move", "setAttribute")) {
        write(owner, name + "(", 1, "change", Path.class);
      }
      write(owner, "move(", 2, "change", Path.class);
      write(owner, "copy(", 2, "change", Path.class);
      read(owner, "copy(", 1, "file", Path.class);
      for (String open :
          List.of("newByteChannel", "newFileChannel", "newAsynchronousFileChannel")) {
        write(owner, open + "(", 1, "open", Path.class, Set.class);
        read(owner, open + "(", 1, "file", Path.class);
      }
      read(owner, "newDirectoryStream(", 1, "folder", Path.class);
    }
  }

  private void read(String owner, String method, int slot, String hook, Class<?> argument) {
    pass(READS, owner, method, slot, hook, descriptorOf(argument));
  }

  private void write(String owner, String method, int slot, String hook, Class<?>... arguments) {
    pass(SCRATCH, owner, method, slot, hook, descriptorOf(arguments));
  }

  private static String descriptorOf(Class<?>... arguments) {
    return MethodType.methodType(void.class, arguments).toMethodDescriptorString();
  }

  private void controlWorld() {
    replace("java/time/Clock", "currentInstant(", "instant", "()Ljava/time/Instant;");
    replace("java/util/Random", "seedUniquifier(", "nextLong", "()J");
    replace("java/util/concurrent/ThreadLocalRandom", "nextSeed(", "nextLong", "()J");
    replace("java/lang/Math", "random(", "random", "()D");
    replace(
        "java/security/SecureRandom",
        "nextBytes([B)",
        code -> {
          code.visitVarInsn(Opcodes.ALOAD, 1);
          code.visitMethodInsn(Opcodes.INVOKESTATIC, WORLD, "fill", "([B)V", false);
          code.visitInsn(Opcodes.RETURN);
        });
    replace(
        "java/nio/charset/Charset",
        "defaultCharset(",
        code -> {
          String descriptor = "()Ljava/nio/charset/Charset;";
          code.visitMethodInsn(Opcodes.INVOKESTATIC, SETTINGS, "defaultCharset", descriptor, false);
          code.visitInsn(Opcodes.ARETURN);
        });
    replace(
        "java/lang/Throwable",
        "getStackTrace(",
        code -> {
          String frames = "[Ljava/lang/StackTraceElement;";
          code.visitVarInsn(Opcodes.ALOAD, 0);
          code.visitMethodInsn(
              Opcodes.INVOKESPECIAL,
              "java/lang/Throwable",
              "getOurStackTrace",
              "()" + frames,
              false);
          code.visitMethodInsn(
              Opcodes.INVOKESTATIC, WORLD, "stackTrace", "(" + frames + ")" + frames, false);
          code.visitInsn(Opcodes.ARETURN);
        });
    String entry = descriptorOf(WeakHashMap.class, Object.class);
    pass("mantic/runtime/WeakKeys", "java/util/WeakHashMap", "put(", 0, "put", entry);
    tell("java/lang/Enum", "hashCode", "consulted");
    tell("java/lang/System", "setProperty clearProperty setProperties getProperties", "disturb");
    tell("java/lang/System", "setIn setOut setErr", "disturb");
    tell("java/util/Locale", "setDefault", "disturb");
    tell("java/util/TimeZone", "setDefault", "disturb");
    tell(SETTINGS, "java/util/Locale", "getDefault", "readLocale");
    tell(SETTINGS, "java/util/TimeZone", "getDefaultRef", "readZone");
    for (String readsClockOrSalt :
        List.of(
            "java/time/Clock$SystemClock",
            "java/util/Date",
            "java/util/GregorianCalendar",
            "sun/util/locale/provider/CalendarProviderImpl",
            "java/util/ImmutableCollections$Set12",
            "java/util/ImmutableCollections$Set12$1",
            "java/util/ImmutableCollections$SetN$SetNIterator",
            "java/util/ImmutableCollections$MapN$MapNIterator")) {
      prologues.put(readsClockOrSalt, List.of());
    }
  }

  private void add(String owner, String method, Consumer<MethodVisitor> code) {
    add(owner, new Prologue(method, false, code));
  }

  private void add(String owner, Prologue prologue) {
    prologues.computeIfAbsent(owner, key -> new ArrayList<>()).add(prologue);
  }

  private void replace(String owner, String method, Consumer<MethodVisitor> code) {
    add(owner, new Prologue(method, true, code));
  }

  private void refuse(Stop reason, String owner, String names) {
    for (String name : names.split(" ")) {
      add(
          owner,
          name + "(",
          code -> {
            code.visitIntInsn(Opcodes.BIPUSH, reason.ordinal());
            code.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, "refuse", "(I)V", false);
          });
    }
  }

  private void tell(String owner, String names, String hook) {
    tell(WORLD, owner, names, hook);
  }

  private void tell(String listener, String owner, String names, String hook) {
    for (String name : names.split(" ")) {
      add(
          owner,
          name + "(",
          code -> code.visitMethodInsn(Opcodes.INVOKESTATIC, listener, hook, "()V", false));
    }
  }

  private void pass(String owner, String method, int slot, String hook, String descriptor) {
    pass(GUARD, owner, method, slot, hook, descriptor);
  }

  /** Shows the listener the arguments from that slot on. */
  private void pass(
      String listener, String owner, String method, int slot, String hook, String descriptor) {
    add(
        owner,
        method,
        code -> {
          Type[] arguments = Type.getArgumentTypes(descriptor);
          for (int i = 0; i < arguments.length; i++) {
            code.visitVarInsn(arguments[i].getOpcode(Opcodes.ILOAD), slot + i);
          }
          code.visitMethodInsn(Opcodes.INVOKESTATIC, listener, hook, descriptor, false);
        });
  }

  private void replace(String owner, String method, String hook, String descriptor) {
    replace(
        owner,
        method,
        code -> {
          code.visitMethodInsn(Opcodes.INVOKESTATIC, WORLD, hook, descriptor, false);
          code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
        });
  }

  /** The classes to patch. One that this platform lacks needs no patch. */
  Set<String> classes() {
    return prologues.keySet();
  }

  byte[] patch(byte[] original) {
    ClassReader reader = new ClassReader(original);
    List<Prologue> wanted = prologues.get(reader.getClassName());
    // Threads wait by the machine's clock, which the unpatched classes beside these read too.
    boolean waits = reader.getClassName().matches("java/util/concurrent/(?!ThreadLocalRandom).*");
    return MethodRewriter.rewrite(
        reader, (copy, name, descriptor) -> new Patcher(copy, name + descriptor, wanted, waits));
  }

  private static final class Patcher extends MethodVisitor {
    private final String method;
    private final List<Prologue> prologues;
    private final boolean keepsClock;

    Patcher(MethodVisitor code, String method, List<Prologue> prologues, boolean keepsClock) {
      super(Opcodes.ASM9, code);
      this.method = method;
      this.prologues = prologues;
      this.keepsClock = keepsClock;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      for (Prologue prologue : prologues) {
        if (method.startsWith(prologue.method())) {
          prologue.code().accept(mv);
          if (prologue.isWholeBody()) {
            // The old body is dropped, since dead code would need a stack map frame.
            mv.visitMaxs(0, 0);
            mv.visitEnd();
            mv = null;
          }
        }
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean readsClock = !keepsClock && Instrumenter.readsClock(owner, name);
      super.visitMethodInsn(opcode, readsClock ? WORLD : owner, name, descriptor, isInterface);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.GETSTATIC && (name.equals("SALT32L") || name.equals("REVERSE"))) {
        String hook = name.equals("REVERSE") ? "reverse" : "salt";
        super.visitMethodInsn(Opcodes.INVOKESTATIC, WORLD, hook, "()" + descriptor, false);
      } else {
        super.visitFieldInsn(opcode, owner, name, descriptor);
      }
    }
  }
}
