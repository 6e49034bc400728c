package mantic.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** One frame on its way to mantic: a length, a status and what the request asked for. */
final class Reply {
  static final int DONE = 0;
  static final int STUCK = 1;
  static final int FAILED = 2;

  private ByteBuffer buffer = ByteBuffer.allocate(1 << 12);

  Reply(int status) {
    putInt(0).putByte(status);
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }

  Reply putByte(int value) {
    room(Byte.BYTES).put((byte) value);
    return this;
  }

  Reply putFlag(boolean value) {
    return putByte(value ? 1 : 0);
  }

  Reply putInt(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  Reply putLong(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  Reply putText(String text) {
    room(Integer.BYTES + Character.BYTES * text.length()).putInt(text.length());
    for (int i = 0; i < text.length(); i++) {
      buffer.putChar(text.charAt(i));
    }
    return this;
  }

  Reply putTexts(List<String> texts) {
    putInt(texts.size());
    for (String text : texts) {
      putText(text);
    }
    return this;
  }

  void send(OutputStream out) throws IOException {
    buffer.putInt(0, buffer.position() - Integer.BYTES);
    synchronized (out) {
      out.write(buffer.array(), 0, buffer.position());
    }
  }
}
