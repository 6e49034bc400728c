package mantic.worker;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Runs once for each JDK: turns the folder of compiled classes into the files that workers use. */
public final class Setup {
  private Setup() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Path classes = folder.resolve("classes");
    try (JarOutputStream jar = jar(folder.resolve("runtime.jar"))) {
      pack(classes, "mantic/runtime", jar);
    }
    try (JarOutputStream jar = jar(folder.resolve("worker.jar"))) {
      pack(classes, "mantic/worker", jar);
      packWithFrames(folder.resolve("asm.jar"), jar);
    }
    writePatches(folder.resolve("jdk-patches"));
    writeApi(folder.resolve("jdk-api.jar"));
    writeLibraryFolders(folder.resolve("library-folders"));
  }

  /** A JDK may take its native libraries from anywhere, as conda's does. */
  private static void writeLibraryFolders(Path target) throws IOException {
    Path maps = Path.of("/proc/self/maps");
    List<String> mapped = Files.exists(maps) ? Files.readAllLines(maps) : List.of();
    Stream<String> folders =
        mapped.stream()
            .filter(line -> line.matches(".*/[^/]*\\.so[.\\d]*"))
            .map(line -> line.substring(line.indexOf('/'), line.lastIndexOf('/')));
    Files.write(target, folders.distinct().toList());
  }

  private static JarOutputStream jar(Path file) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.putValue("Manifest-Version", "1.0");
    attributes.putValue("Premain-Class", Agent.class.getName());
    attributes.putValue("Can-Redefine-Classes", "true");
    attributes.putValue("Can-Retransform-Classes", "true");
    JarOutputStream jar =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), manifest);
    jar.setLevel(Deflater.NO_COMPRESSION);
    return jar;
  }

  private static List<Path> classFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".class")).sorted().distinct().toList();
    }
  }

  private static void pack(Path classes, String packageName, JarOutputStream jar)
      throws IOException {
    for (Path file : classFiles(classes.resolve(packageName))) {
      jar.putNextEntry(new ZipEntry(packageName + "/" + file.getFileName()));
      jar.write(Files.readAllBytes(file));
    }
  }

  /** ASM is compiled for Java 5. A JVM archives no such class, and verifies it at every start. */
  private static void packWithFrames(Path library, JarOutputStream jar) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(library)) {
      for (Path file : classFiles(zip.getPath("org"))) {
        byte[] bytes = Files.readAllBytes(file);
        ByteBuffer.wrap(bytes).putInt(Integer.BYTES, Opcodes.V1_8);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        new ClassReader(bytes).accept(writer, 0);
        jar.putNextEntry(new ZipEntry(file.toString()));
        jar.write(writer.toByteArray());
      }
    }
  }

  private static void writePatches(Path target) throws IOException {
    JdkPatches patches = new JdkPatches();
    try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(target))) {
      for (String name : patches.classes()) {
        try (InputStream original = Object.class.getModule().getResourceAsStream(name + ".class")) {
          if (original != null) {
            byte[] patched = patches.patch(original.readAllBytes());
            out.writeUTF(name.replace('/', '.'));
            out.writeInt(patched.length);
            out.write(patched);
          }
        }
      }
    }
  }

  /** The JDK's classes without their code, since only a JVM can read its image. */
  private static void writeApi(Path target) throws IOException {
    Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
    try (JarOutputStream jar = jar(target)) {
      for (Path file : classFiles(modules)) {
        String name = file.subpath(2, file.getNameCount()).toString();
        if (name.matches("(javax?|org/w3c|org/xml)/.*") && !name.matches(".*\\$\\d.*")) {
          ClassWriter writer = new ClassWriter(0);
          new ClassReader(Files.readAllBytes(file)).accept(writer, ClassReader.SKIP_CODE);
          jar.putNextEntry(new ZipEntry(name));
          jar.write(writer.toByteArray());
        }
      }
    }
  }
}
