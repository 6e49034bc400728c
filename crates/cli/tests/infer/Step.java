package shop;

public final class Step {
    private final long a, b;

    private Step(long a, long b) { this.a = a; this.b = b; }

    public static Step of(long a, long b) {
        if (a < 0 || b < 0) throw new IllegalArgumentException();
        return new Step(a, b);
    }

    public long a() {
        //! result == this.a
        return a;
    }

    public long b() { return b; }

    @Deprecated public int getA() { return Math.toIntExact(a); }

    @Deprecated public int getB() { return Math.toIntExact(b); }

    public Step next(String... labels) {
        //: labels == null && this.b() != Long.MAX_VALUE ==> throws(IllegalArgumentException)
        //: requires this.b() != Long.MAX_VALUE
        //! result.get
        long next = Math.incrementExact(b);
        if (labels == null) throw new IllegalArgumentException();
        return of(a, next);
    }
}
