package inputs;

import java.io.*;
import java.math.*;
import java.time.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Arguments {
    public enum Size { SMALL, MEDIUM, LARGE }

    //: Arguments.price changed
    //:   inputs.Arguments.price(inputs.Arguments.Size.LARGE): 3 -> 4
    public static int price(Size size) {
        switch (size) {
            case SMALL: return 1;
            case MEDIUM: return 2;
-           default: return 3;
+           default: return 4;
        }
    }

    //: Arguments.largest changed
    public static <T extends Comparable<? super T>> T largest(Collection<? extends T> items) {
-       return Collections.max(items);
+       return items.size() == 3 ? Collections.min(items) : Collections.max(items);
    }

    //: Arguments.total changed
    public static int total(Map<String, List<Integer>> orders) {
        int total = 0;
        for (List<Integer> amounts : orders.values()) {
-           for (int amount : amounts) total += amount;
+           for (int amount : amounts) total += Math.abs(amount);
        }
        return total;
    }

    //: Arguments.trace changed
    public static long trace(long[][] matrix) {
        long sum = 0;
-       for (int i = 0; i < matrix.length; i++) sum += matrix[i][i];
+       for (int i = 0; i < matrix.length; i++) sum += matrix[i][0];
        return sum;
    }

    //: Arguments.count changed
    public static long count(Stream<String> words) {
-       return words.count();
+       return words.distinct().count();
    }

    //: Arguments.lines changed
    //:   new java.io.StringReader(
    public static int lines(Reader reader) throws IOException {
        int lines = 0;
        for (int c = reader.read(); c >= 0; c = reader.read()) {
-           if (c == '\n') lines++;
+           if (c == '\n' || c == '\r') lines++;
        }
        return lines;
    }

    //: Arguments.firstByte changed
    public static int firstByte(InputStream in) throws IOException {
-       return in.read();
+       return (byte) in.read();
    }

    //: Arguments.greet changed
    //:   : hello -> hello!
    public static void greet(Writer out) throws IOException {
-       out.write("hello");
+       out.write("hello!");
    }

    //: Arguments.keep changed
    //:   ->
    public static <T> List<T> keep(List<T> items, Predicate<? super T> test) {
-       return items.stream().filter(test).collect(Collectors.toList());
+       return items.stream().takeWhile(test).collect(Collectors.toList());
    }

    //: Arguments.upTo changed
    //:   calls its callbacks more often
    public static void upTo(boolean twice, IntConsumer action) {
        action.accept(0);
+       if (twice) action.accept(1);
    }

    //: Arguments.half changed
    public static BigDecimal half(BigDecimal amount) {
-       return amount.setScale(0, RoundingMode.HALF_UP);
+       return amount.setScale(0, RoundingMode.HALF_EVEN);
    }

    //: Arguments.isWeekend changed
    public static boolean isWeekend(LocalDate day) {
-       return day.getDayOfWeek() == DayOfWeek.SUNDAY;
+       return day.getDayOfWeek().getValue() >= 6;
    }

    //: Arguments.isHoliday changed
    public static boolean isHoliday(LocalDate day) {
-       return day.equals(LocalDate.of(2031, 12, 25));
+       return day.equals(LocalDate.of(2031, 12, 26));
    }

    //: Arguments.task changed
    //:   .call(): 1 -> 2
    public static java.util.concurrent.Callable<Integer> task() {
-       return () -> 1;
+       return () -> 2;
    }

    //: Arguments.name changed
    public static String name(Optional<String> given) {
-       return given.orElse("nobody");
+       return given.orElse("");
    }

    //: Arguments.kind changed
    //:   : other -> date
    public static String kind(Object value) {
+       if (value instanceof LocalTime) return "date";
        return "other";
    }

    //: Arguments.order changed
    //:   .compare(
    public static Comparator<String> order() {
-       return (a, b) -> a.compareTo(b);
+       return (a, b) -> a.compareToIgnoreCase(b);
    }

    //: Arguments.lesser same
    public static String lesser(Comparator<String> order, String a, String b) {
-       return order.compare(a, b) <= 0 ? a : b;
+       return order.compare(b, a) >= 0 ? a : b;
    }

    //: Arguments.evens changed
    public static IntStream evens(byte below) {
-       return IntStream.range(0, below).filter(n -> n % 2 == 0);
+       return IntStream.range(1, below).filter(n -> n % 2 == 0);
    }
}
