package mantic.sources;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import javax.tools.SimpleJavaFileObject;

/** A file of Java. Whatever is not edited is written back as the same bytes. */
final class Source extends SimpleJavaFileObject {
  /** Puts the text in place of a stretch, whose line ends stay. */
  record Edit(int start, int end, String text) {}

  private static final char BYTE_ORDER_MARK = 0xFEFF;

  final String name;
  final String text;

  /** For a proxy, the method that each line belongs to. */
  final Map<Long, String> methods;

  /** After the last import, or the package. */
  int endOfHead;

  private final Charset charset;

  Source(String name, String text, Charset charset, Map<Long, String> methods) {
    super(new File("/" + name).toURI(), Kind.SOURCE);
    this.name = name;
    this.text = text;
    this.charset = charset;
    this.methods = methods;
  }

  static Source read(Path root, String name) throws IOException {
    byte[] bytes = Files.readAllBytes(root.resolve(name));
    Charset charset = StandardCharsets.UTF_8;
    try {
      charset.newDecoder().decode(ByteBuffer.wrap(bytes));
    } catch (CharacterCodingException e) {
      // It has a character for each byte, so any other encoding survives.
      charset = StandardCharsets.ISO_8859_1;
    }
    return new Source(name, new String(bytes, charset), charset, Map.of());
  }

  /** Itself, if there are no sites. An outer call comes before those inside it. */
  Source wrapped(List<Site> sites, String prefix) {
    if (sites.isEmpty()) {
      return this;
    }
    List<Edit> edits = new ArrayList<>();
    TreeSet<String> imports = new TreeSet<>();
    for (Site site : sites) {
      edits.addAll(site.edits);
      imports.add(prefix.isEmpty() ? "" : " import " + prefix + site.proxy.name + ";");
    }
    edits.add(new Edit(endOfHead, endOfHead, String.join("", imports)));
    edits.sort(Comparator.comparingInt(Edit::start));
    StringBuilder edited = new StringBuilder();
    int copied = 0;
    for (Edit edit : edits) {
      edited.append(text, copied, edit.start()).append(edit.text());
      edited.append(text.substring(edit.start(), edit.end()).replaceAll("[^\r\n]", ""));
      copied = edit.end();
    }
    return new Source(name, edited + text.substring(copied), charset, methods);
  }

  void write(Path root) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.write(file, text.getBytes(charset));
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    return text.replace(BYTE_ORDER_MARK, ' ');
  }
}
