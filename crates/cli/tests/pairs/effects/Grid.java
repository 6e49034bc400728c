package effects;

import java.util.*;
import java.util.function.Consumer;
import java.util.stream.*;

public class Grid {
+   private static final StringBuilder SHARED = new StringBuilder();
    private final int[][] cells = new int[2][2];

    public int corner() {
        return cells[0][0];
    }

    //: Grid.rows changed
    public int[][] rows() {
-       return new int[][] {cells[0].clone(), cells[1].clone()};
+       return cells.clone();
    }

    private static StringBuilder buffer() {
-       return new StringBuilder();
+       return SHARED;
    }

    //: Grid.framed changed
    //:   Grid.framed(0); return effects.Grid.framed(0);: [0] -> [0][0]
    public static String framed(int cell) {
        return buffer().append('[').append(cell).append(']').toString();
    }

    //: Grid.indices same
    public static Stream<Integer> indices(boolean isWide) {
-       return Stream.iterate(0, i -> i + 1).limit(isWide ? 4 : 2);
+       return IntStream.range(0, isWide ? 4 : 2).boxed();
    }

    private static boolean tells(Consumer<Integer> listener, int row) {
        try {
            listener.accept(row);
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }

    //: Grid.tellAll changed
    //:   calls its callbacks less often
    public static boolean tellAll(Consumer<Integer> listener) {
-       return tells(listener, 0) & tells(listener, 1);
+       return tells(listener, 0) && tells(listener, 1);
    }
}
