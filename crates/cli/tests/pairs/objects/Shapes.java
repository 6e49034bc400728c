package objects;

import java.util.Iterator;

public class Shapes {
    public abstract static class Shape {
        public abstract int area();

        //: Shapes.Shape.isLarge changed
        //:   new objects.Shapes.Square(10).isLarge(): false -> true
        public boolean isLarge() {
-           return area() > 100;
+           return area() >= 100;
        }
    }

    public static class Square extends Shape {
        private final int side;

        public Square(int side) {
            this.side = side;
        }

        public int area() {
            return side * side;
        }
    }

    public record Point(int x, int y) {
        //: Shapes.Point.distance changed
        public int distance(Point other) {
-           return Math.abs(x - other.x) + Math.abs(y - other.y);
+           return Math.max(Math.abs(x - other.x), Math.abs(y - other.y));
        }
    }

    public class Corner {
        //: Shapes.Corner.angle changed
        //:   .new Corner().angle(): 90 -> 60
        public int angle() {
-           return 90;
+           return 60;
        }
    }

    public static class Mask {
        private final int bits;

        //: Shapes.Mask.<init> changed
        //:   .apply(
        public Mask(int bits) {
-           this.bits = bits;
+           this.bits = bits & 0xFFFF;
        }

        //: Shapes.Mask.apply changed
        public int apply(int value) {
            return value & bits;
        }
    }

    //: Shapes.sides changed
    //:   .next()
    public static Iterator<Integer> sides() {
        return new Iterator<>() {
            private int next;

            public boolean hasNext() {
                return true;
            }

            public Integer next() {
-               return next++;
+               return next < 2 ? next++ : 0;
            }
        };
    }

    public abstract static class Canvas {
        public abstract int width();

        public abstract int height();
    }

    //: Shapes.fits changed
    //:   new objects.Shapes.Canvas() { public int width() { return 2; }
    public static boolean fits(Canvas canvas) {
-       return canvas != null && canvas.width() > 1;
+       return canvas != null && canvas.width() > 2;
    }
}
