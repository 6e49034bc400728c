package effects;

public class Levels {
    static class Level {
        private final int rank;

        Level(int rank) {
            this.rank = rank;
        }

        @Override
        public String toString() {
            return "level " + rank;
        }
    }

    // A witness cannot name the field's type.
    //: Levels.TOP changed
    //:   level 8 -> level 9
-   public static final Level TOP = new Level(8);
+   public static final Level TOP = new Level(9);
}
