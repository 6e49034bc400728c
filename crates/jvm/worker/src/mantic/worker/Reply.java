package mantic.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** One frame on its way to mantic: a length, a status and what the request asked for. */
final class Reply {
  static final int DONE = 0;
  static final int STUCK = 1;
  static final int FAILED = 2;

  private byte[] frame = new byte[1 << 12];
  private int size;

  Reply(int status) {
    putInt(0).putByte(status);
  }

  Reply putByte(int value) {
    if (size == frame.length) {
      grow();
    }
    frame[size++] = (byte) value;
    return this;
  }

  private void grow() {
    frame = Arrays.copyOf(frame, 2 * size);
  }

  Reply putFlag(boolean value) {
    return putByte(value ? 1 : 0);
  }

  Reply putInt(int value) {
    return putByte(value >> 24).putByte(value >> 16).putByte(value >> 8).putByte(value);
  }

  Reply putLong(long value) {
    return putInt((int) (value >> 32)).putInt((int) value);
  }

  Reply putText(String text) {
    putInt(text.length());
    for (int i = 0; i < text.length(); i++) {
      putByte(text.charAt(i) >> 8).putByte(text.charAt(i));
    }
    return this;
  }

  Reply putTexts(List<String> texts) {
    putInt(texts.size());
    for (int i = 0; i < texts.size(); i++) {
      putText(texts.get(i));
    }
    return this;
  }

  void send(OutputStream out) throws IOException {
    int end = size;
    size = 0;
    putInt(end - Integer.BYTES);
    synchronized (out) {
      out.write(frame, 0, end);
    }
  }
}
