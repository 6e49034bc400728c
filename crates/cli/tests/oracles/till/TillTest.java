package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static shop.Till.count;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** A line that ends in a comment gives that finding. Every test passes without oracles. Café. */
class TillTest {
  private int evaluations;

  private <V> V once(V value) {
    evaluations++;
    return value;
  }

  @Test
  void sound() throws IOException {
    Till<String> till = new Till<>(evaluations == 0 ? 5 : 6);
    once(till).pay(once(3))   /* and */
	.pay('a')
	.pay(2L);
    assertEquals(2, evaluations);
    assertEquals("paid 105", till.receipt());
    assertEquals(1, count("a"));
    assertEquals(2, Till.<Object>count(new String[] {"a", "b"}));
    assertThrows(NullPointerException.class, () -> till.add(null));
    assertThrows(IOException.class, () -> till.pay(-0.5));
    IntConsumer paying = till::pay;
    paying.accept(1);
  }

  @Test
  @SuppressWarnings({"rawtypes", "unchecked"})
  void others() {
    List<String> plain = new ArrayList<>();
    plain.add("");
    new Till(1).add(1);
    Till<String> lazy =
        new Till<String>(1) {
          @Override
          public Till<String> pay(int amount) {
            return this;
          }
        };
    lazy.pay(1);
    Till<String> mocked = mock(Till.class);
    mocked.pay(1);
    verify(mocked).pay(1);
    verifyNoMoreInteractions(mocked);
  }

  @Test
  void careless() {
    for (int i = 0; i < 3; i++) {
      new Till<String>(9).pay(-i); // invalid test
    }
  }

  @Test
  void large() {
    new Till<String>().pay(2000); // possible bug
  }

  @Test
  void throughInterface() {
    List<? super String> list = new Till<String>();
    list.add(""); // possible bug
  }

  @Test
  void unlucky() {
    new shop.Till<String>(13); // possible bug
  }

  @Test
  void spread() {
    count(1, 2, 3); // possible bug
  }

  @Test
  void otherException() {
    try {
      new Till<String>().pay(-2.0); // possible bug
    } catch (IOException expected) {
      return;
    }
  }
}
