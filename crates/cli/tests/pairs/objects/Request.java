package objects;

public final class Request {
    private final int retries;
    private final boolean urgent;

    private Request(Builder builder) {
        retries = builder.retries;
        urgent = builder.urgent;
    }

    public static Builder builder() {
        return new Builder();
    }

    //: Request.timeout changed
    //:   objects.Request.builder()
    //:   .urgent()
    public int timeout() {
-       return urgent && retries > 2 ? 5 : 30;
+       return urgent && retries > 2 ? 10 : 30;
    }

    public static final class Builder {
        private int retries;
        private boolean urgent;

        private Builder() {}

        public Builder retries(int count) {
            retries = count;
            return this;
        }

        public Builder urgent() {
            urgent = true;
            return this;
        }

        public Request build() {
            return new Request(this);
        }
    }
}
