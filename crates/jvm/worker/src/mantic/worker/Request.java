package mantic.worker;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One frame from mantic. Numbers are big-endian, and text is a count of UTF-16 units and those. */
final class Request {
  private final ByteBuffer buffer;

  Request(DataInputStream in) throws IOException {
    byte[] frame = new byte[in.readInt()];
    in.readFully(frame);
    buffer = ByteBuffer.wrap(frame);
  }

  int getByte() {
    return buffer.get() & 0xFF;
  }

  boolean getFlag() {
    return buffer.get() != 0;
  }

  int getInt() {
    return buffer.getInt();
  }

  long getLong() {
    return buffer.getLong();
  }

  void skip(int bytes) {
    buffer.position(buffer.position() + bytes);
  }

  String getText() {
    char[] units = new char[buffer.getInt()];
    for (int i = 0; i < units.length; i++) {
      units[i] = buffer.getChar();
    }
    return new String(units);
  }

  List<String> getTexts() {
    List<String> texts = new ArrayList<>();
    for (int left = getInt(); left > 0; left--) {
      texts.add(getText());
    }
    return texts;
  }
}
