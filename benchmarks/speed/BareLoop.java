import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.apache.commons.lang3.BitField;
import org.apache.commons.lang3.CharUtils;
import org.apache.commons.lang3.StringUtils;

/** Usage: BareLoop METHOD CALLS. Calls one method in a loop, with nothing around it. */
public final class BareLoop {
  /** Arguments are drawn in advance, and are many enough that the JIT cannot fold the calls. */
  private static final int INPUTS = 1 << 12;

  private BareLoop() {}

  public static void main(String[] args) {
    IntUnaryOperator method = callOf(args[0]);
    long sum = 0;
    for (long left = Long.parseLong(args[1]); left > 0; left--) {
      sum += method.applyAsInt((int) left & (INPUTS - 1));
    }
    System.out.println(sum);
  }

  private static IntUnaryOperator callOf(String name) {
    Random random = new Random(1);
    int[] numbers = new int[INPUTS];
    String[] texts = new String[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
      numbers[i] = random.nextInt() >> random.nextInt(Integer.SIZE);
      texts[i] = i % 16 == 0 ? null : Integer.toString(numbers[i], 36).substring(i % 2);
    }
    return switch (name) {
      case "CharUtils.isAsciiAlpha" -> i -> CharUtils.isAsciiAlpha((char) numbers[i]) ? 1 : 0;
      case "StringUtils.isEmpty" -> i -> StringUtils.isEmpty(texts[i]) ? 1 : 0;
      case "StringUtils.capitalize" -> i -> StringUtils.length(StringUtils.capitalize(texts[i]));
      case "BitField.getValue" -> i -> new BitField(numbers[i]).getValue(numbers[i ^ 1]);
      default -> throw new IllegalArgumentException("no loop for " + name);
    };
  }
}
