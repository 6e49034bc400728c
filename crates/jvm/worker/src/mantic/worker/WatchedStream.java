package mantic.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A stream, reader or writer that notes what is done to it, and can fail. It fails at a position
 * rather than at a call, so that reading in larger pieces is no difference.
 */
final class WatchedStream {
  /** As in {@code Direction} on the other end. */
  private static final int INPUT_STREAM = 0;

  private static final int READER = 1;
  private static final int OUTPUT_STREAM = 2;

  record Form(int id, int kind, boolean readsShort, int failsAt, boolean failsToClose, Node text)
      implements Node {
    static Form read(Request in, List<Symbol> symbols) {
      return new Form(
          in.getByte(),
          in.getByte(),
          in.getFlag(),
          in.getInt(),
          in.getFlag(),
          Node.read(in, symbols));
    }

    @Override
    public Object evaluate(Run run) throws Throwable {
      String content = (String) text.evaluate(run);
      if (kind == INPUT_STREAM) {
        content = new String(content.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
      }
      WatchedStream stream = new WatchedStream(this, content);
      run.watched.add(stream);
      return switch (kind) {
        case INPUT_STREAM -> new Bytes(stream);
        case READER -> new Chars(stream);
        case OUTPUT_STREAM -> new ByteSink(stream);
        default -> new CharSink(stream);
      };
    }
  }

  final Form form;
  final StringBuilder written = new StringBuilder();
  boolean isClosed;
  boolean isFlushed = true;
  boolean hasFailed;
  private final String content;
  private int at;

  private WatchedStream(Form form, String content) {
    this.form = form;
    this.content = content;
  }

  /** Its own observer looks at such a stream, so it is no part of any state. */
  static boolean isOne(Object object) {
    return object instanceof Bytes
        || object instanceof Chars
        || object instanceof ByteSink
        || object instanceof CharSink;
  }

  private void failIf(boolean fails) throws IOException {
    hasFailed |= fails;
    if (fails) {
      throw new IOException();
    }
  }

  private int next() throws IOException {
    failIf(at == form.failsAt);
    return at < content.length() ? content.charAt(at++) : -1;
  }

  /** How many items a read of that many gives. */
  private int piece(int wanted) throws IOException {
    failIf(at == form.failsAt);
    int end = form.failsAt < 0 ? content.length() : Math.min(form.failsAt, content.length());
    return at == end && wanted > 0
        ? -1
        : Math.min(end - at, form.readsShort ? Math.min(1, wanted) : wanted);
  }

  private void write(char next) throws IOException {
    failIf(written.length() == form.failsAt);
    written.append(next);
    isFlushed = false;
  }

  private void close() throws IOException {
    isClosed = true;
    isFlushed = true;
    failIf(form.failsToClose);
  }

  private static final class Bytes extends InputStream {
    private final WatchedStream stream;

    Bytes(WatchedStream stream) {
      this.stream = stream;
    }

    @Override
    public int read() throws IOException {
      return stream.next();
    }

    @Override
    public int read(byte[] into, int from, int wanted) throws IOException {
      int count = stream.piece(wanted);
      for (int i = 0; i < count; i++) {
        into[from + i] = (byte) stream.next();
      }
      return count;
    }

    @Override
    public int available() {
      return stream.content.length() - stream.at;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }

  private static final class Chars extends Reader {
    private final WatchedStream stream;

    Chars(WatchedStream stream) {
      this.stream = stream;
    }

    @Override
    public int read(char[] into, int from, int wanted) throws IOException {
      int count = stream.piece(wanted);
      for (int i = 0; i < count; i++) {
        into[from + i] = (char) stream.next();
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }

  private static final class ByteSink extends OutputStream {
    private final WatchedStream stream;

    ByteSink(WatchedStream stream) {
      this.stream = stream;
    }

    @Override
    public void write(int next) throws IOException {
      stream.write((char) (next & 0xFF));
    }

    @Override
    public void flush() {
      stream.isFlushed = true;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }

  private static final class CharSink extends Writer {
    private final WatchedStream stream;

    CharSink(WatchedStream stream) {
      this.stream = stream;
    }

    @Override
    public void write(char[] text, int from, int count) throws IOException {
      for (int i = 0; i < count; i++) {
        stream.write(text[from + i]);
      }
    }

    @Override
    public void flush() {
      stream.isFlushed = true;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }
}
