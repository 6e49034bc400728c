package mantic.worker;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One frame from mantic. Numbers are big-endian, and text is a count of UTF-16 units and those. It
 * does without a {@code ByteBuffer}, which under C1 takes several calls for each number.
 */
final class Request {
  /** By their hashes. Inputs repeat their strings, and {@code intern} is a slow native call. */
  private static final String[] interned = new String[1 << 13];

  private static final int LONGEST_REMEMBERED = 300;

  private final byte[] frame;
  private int at;

  Request(DataInputStream in) throws IOException {
    frame = new byte[in.readInt()];
    in.readFully(frame);
  }

  int getByte() {
    return frame[at++] & 0xFF;
  }

  boolean getFlag() {
    return frame[at++] != 0;
  }

  private char charAt(int index) {
    return (char) (frame[index] << 8 | frame[index + 1] & 0xFF);
  }

  int getInt() {
    at += Integer.BYTES;
    return charAt(at - 4) << 16 | charAt(at - 2);
  }

  long getLong() {
    return (long) getInt() << 32 | getInt() & 0xFFFF_FFFFL;
  }

  void skip(int bytes) {
    at += bytes;
  }

  String getText() {
    char[] units = new char[getInt()];
    for (int i = 0; i < units.length; i++, at += Character.BYTES) {
      units[i] = charAt(at);
    }
    return new String(units);
  }

  String getInternedText() {
    String text = getText();
    if (text.length() > LONGEST_REMEMBERED) {
      return text.intern();
    }
    int slot = text.hashCode() & (interned.length - 1);
    if (!text.equals(interned[slot])) {
      interned[slot] = text.intern();
    }
    return interned[slot];
  }

  List<String> getTexts() {
    List<String> texts = new ArrayList<>();
    for (int left = getInt(); left > 0; left--) {
      texts.add(getText());
    }
    return texts;
  }
}
