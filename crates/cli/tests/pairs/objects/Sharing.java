package objects;

import java.util.*;

public class Sharing {
    public static class Scores {
        private final int[] points;

        //: Sharing.Scores.<init> changed
        //:   java.util.Arrays.fill(array,
        public Scores(int[] points) {
-           this.points = Objects.requireNonNull(points);
+           this.points = points.clone();
        }

        public int first() {
            return points[0];
        }
    }

    public static class Roster {
        private final List<String> names = new ArrayList<>();

        public void add(String name) {
            names.add(name);
        }

        public int size() {
            return names.size();
        }

        //: Sharing.Roster.names changed
        //:   roster.names(); list.
        public List<String> names() {
-           return names;
+           return new ArrayList<>(names);
        }
    }
}
