package flaky;

/** The easiest way to get one reads the clock, which must not make its members flaky. */
public final class Moment {
    private final long millis;

    private Moment(long millis) {
        this.millis = millis;
    }

    public static Moment now() {
        return new Moment(System.currentTimeMillis());
    }

    public static Moment ofMillisecondsSinceTheStartOfTheEpoch(long millis) {
        return new Moment(millis);
    }

    //: Moment.seconds same
    public long seconds() {
-       return millis / 1000;
+       return millis / 10 / 100;
    }

    //: Moment.isKnown changed
    //:   Epoch(
    public boolean isKnown() {
-       return millis > 0;
+       return millis < 0;
    }
}
