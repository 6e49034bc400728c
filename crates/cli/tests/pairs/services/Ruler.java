package services;

public class Ruler {
    //: Ruler.half unexplored
    //:   a setting that is null or negative
    public static int half(Limits limits) {
-       return limits.getWidth() / 2;
+       return limits.getWidth() >> 1;
    }
}
