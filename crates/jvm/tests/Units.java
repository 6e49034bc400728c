package mantic.worker;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tests of the worker's parts that need no code under test. Each method without parameters is one. */
public final class Units {
  private Units() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    for (Method test : Units.class.getDeclaredMethods()) {
      if (test.getParameterCount() == 0 && !test.isSynthetic()) {
        test.invoke(null);
        System.out.println(test.getName());
      }
    }
  }

  private static void assertEquals(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("expected " + expected + ", but it is " + actual);
    }
  }

  private static Request received(Reply reply) throws IOException {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    reply.send(sent);
    Request request = new Request(new DataInputStream(new ByteArrayInputStream(sent.toByteArray())));
    assertEquals(Reply.DONE, request.getByte());
    return request;
  }

  static void aFrameOutgrowsItsBufferAndKeepsLoneSurrogates() throws IOException {
    List<String> texts = List.of("", "\ud800", "x".repeat(10_000));
    Request request = received(new Reply(Reply.DONE).putTexts(texts).putByte(255).putLong(-1));
    assertEquals(texts, request.getTexts());
    assertEquals(255, request.getByte());
    assertEquals(-1L, request.getLong());
  }

  static void eachLiteralIsReadAsItWasWritten() throws Throwable {
    Object[] values = {null, true, (byte) -1, '\uffff', (short) -2, 3, 4L, -0.0f, Double.NaN, "a"};
    for (Object value : values) {
      Reply reply = new Reply(Reply.DONE);
      Node.Literal.write(reply, value);
      assertEquals(value, Node.read(received(reply), List.of()).evaluate(null));
    }
  }

  static void aTextWithAnIdentityHashIsNotShown() {
    Map<String, Boolean> texts =
        Map.of("a.B@1", false, "[La.B;@1, 2", false, "ann@1a.example", true, "@1", true);
    texts.forEach((text, isShowable) -> assertEquals(isShowable, Observation.isShowable(text)));
    assertEquals(false, Observation.isShowable("x".repeat(Observation.LONGEST_TEXT + 1)));
  }

  static void onlyWhatAWitnessCouldShowIsADifference() {
    Observation one = Observation.text(1);
    Observation unprintable = new Observation(Observation.UNPRINTABLE, "");
    assertEquals(true, one.visiblyDiffersFrom(Observation.text(2)));
    assertEquals(false, one.visiblyDiffersFrom(unprintable));
    assertEquals(true, new Observation(Observation.NULL, "null").visiblyDiffersFrom(unprintable));
    assertEquals(false, one.visiblyDiffersFrom(new Observation(Observation.STOPPED, "0")));
  }

  static void aListThatDeniesItsItemsBreaksItsContract() {
    List<Integer> denying =
        new AbstractList<>() {
          @Override
          public Integer get(int index) {
            return 1;
          }

          @Override
          public int size() {
            return 1;
          }

          @Override
          public boolean contains(Object item) {
            return false;
          }
        };
    assertEquals(false, Containers.keepsContract(denying));
    assertEquals(true, Containers.keepsContract(new ArrayList<>(denying)));
  }

  static void aWitnessCanNameOnlyPublicClasses() {
    assertEquals(true, Getters.isNameable(Map.Entry.class));
    assertEquals(false, Getters.isNameable(Arrays.asList().getClass()));
  }
}
