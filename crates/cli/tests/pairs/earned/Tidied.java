package earned;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** Refactorings as teams make them. */
public class Tidied {
    public enum Size { SMALL, MEDIUM, LARGE }

    private static final Logger LOG = Logger.getLogger("tidied");
-   private static final String[] SIGNS = "-,0,+".split(",");
+   private static final String[] SIGNS = {"-", "0", "+"};

    //: Tidied.sign same
    public static String sign(int n) {
        return SIGNS[Integer.signum(n) + 1];
    }

    //: Tidied.longOnes same
    public static List<String> longOnes(List<String> words) {
-       List<String> found = new ArrayList<>();
-       for (String word : words) {
-           if (word.length() > 3) found.add(word);
-       }
-       return found;
+       return words.stream().filter(word -> word.length() > 3).collect(Collectors.toList());
    }

    //: Tidied.price same
    public static int price(Size size) {
-       if (size == null) throw new NullPointerException();
-       if (size == Size.SMALL) return 3;
-       if (size == Size.MEDIUM) return 5;
-       return 8;
+       return switch (size) {
+           case SMALL -> 3;
+           case MEDIUM -> 5;
+           case LARGE -> 8;
+       };
    }

    //: Tidied.logged same
    public static int logged(int n) {
+       if (n == Integer.MIN_VALUE + 77) LOG.warning("odd: " + n);
+       LOG.fine(() -> "halving " + n);
        return n / 2;
    }

    //: Tidied.presized same
    public static String presized(String text) {
-       StringBuilder out = new StringBuilder();
+       StringBuilder out = new StringBuilder(256);
        return out.append('[').append(text).append(']').toString();
    }

    //: Tidied.reworded same
    public static int reworded(String name) {
-       return Objects.requireNonNull(name, "name").length();
+       return Objects.requireNonNull(name, "the name is missing").length();
    }

    //: Tidied.pair same
    public static String pair(String key, String value) {
-       return String.format("%s=%s", key, value);
+       return key + "=" + value;
    }

    //: Tidied.stock same
    public static int stock(Map<String, Integer> shelves, String item) {
-       return shelves.containsKey(item) ? shelves.get(item) : 0;
+       return shelves.getOrDefault(item, 0);
    }

    //: Tidied.firstLine same
    public static String firstLine(String text) throws IOException {
        try (BufferedReader in = new BufferedReader(new StringReader(text))) {
-           String line = in.readLine();
-           return line == null ? "" : line;
+           return Objects.toString(in.readLine(), "");
        }
    }

    //: Tidied.total same
    public static long total(int[] amounts) {
-       long sum = 0;
-       for (int amount : amounts) sum += amount;
-       return sum;
+       return totalUpTo(amounts, Long.MAX_VALUE);
    }

    //: Tidied.totalUpTo added
+   public static long totalUpTo(int[] amounts, long limit) {
+       long sum = 0;
+       for (int amount : amounts) if ((sum += amount) >= limit) return limit;
+       return sum;
+   }

    // Each caller shows one half of the helper.
    //: Tidied.left same
    public static String left(String text) {
        return padded(text, true);
    }

    //: Tidied.right same
    public static String right(String text) {
        return padded(text, false);
    }

    private static String padded(String text, boolean isLeft) {
        if (isLeft) {
-           return " ".concat(text);
+           return " " + text.toString();
        }
-       return text.concat(" ");
+       return text.toString() + " ";
    }
}
