package sample;

import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A call with awkward arguments of many types, which changes some of them and now and then throws. */
public class Sample {
  private static final int[] INTS = {0, 1, 2, -1, 3, 33, 97, Integer.MAX_VALUE, Integer.MIN_VALUE};
  private static final long[] LONGS = {0, 1, -7, 1L << 53 | 1, Long.MAX_VALUE, Long.MIN_VALUE};
  private static final double[] DOUBLES = {0, -0.0, 1, -2.5, 0.1, 0.5, 1e19, 0.0 / 0, 1.0 / 0};
  private static final String[] STRINGS = {null, "", "a", "ab", " aB\t", "\u00df\u0130", "a\ud83d\ude00"};

  private int count;
  private double[] data;

  public double run(
      int i,
      long l,
      double d,
      float f,
      char c,
      byte b,
      boolean z,
      Integer box,
      String s,
      int[] xs,
      List<Integer> list,
      Map<String, Integer> map,
      Object o,
      DayOfWeek day) {
    if (i == 33) {
      throw new NumberFormatException();
    }
    count += i;
    data[0] = d;
    list.add(0, box);
    map.put(s, i);
    if (xs != null && xs.length > 0) {
      xs[0]++;
    }
    return d * i;
  }

  /** The receiver of {@link #run}, or one of its arguments. */
  public static Object argument(int seed, int at) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L + at * 7919L);
    random.nextLong();
    Integer number = INTS[random.nextInt(INTS.length)];
    double real = DOUBLES[random.nextInt(DOUBLES.length)];
    String text = STRINGS[random.nextInt(STRINGS.length)];
    Sample sample = new Sample();
    sample.count = number;
    sample.data = random.nextBoolean() ? new double[] {real} : new double[] {real, -0.0, 2.5};
    int[] xs = random.ints(random.nextInt(4), 0, INTS.length).map(index -> INTS[index]).toArray();
    List<Integer> list = new ArrayList<>();
    Map<String, Integer> map = new LinkedHashMap<>();
    for (int x : xs) {
      list.add(x == 3 ? null : x);
      map.put(STRINGS[Math.floorMod(x, STRINGS.length)], x);
    }
    Object[] objects = {null, number, real, text, 1L, 'a', true, list};
    Object[] arguments = {
      sample,
      number,
      LONGS[random.nextInt(LONGS.length)],
      real,
      (float) real,
      "aZ0 \u00df\ud83d\uffff".charAt(random.nextInt(7)),
      (byte) (number * 5),
      random.nextBoolean(),
      random.nextInt(4) == 0 ? null : number,
      text,
      random.nextInt(6) == 0 ? null : xs,
      list,
      map,
      objects[random.nextInt(objects.length)],
      random.nextInt(4) == 0 ? null : DayOfWeek.of(1 + random.nextInt(2))
    };
    return arguments[at];
  }
}
