package services;

/** A double that gives doubles of its own type. */
public class Chain {
    public interface Link {
        Link parent();

        int depth();
    }

    /** The only real one cannot be built. */
    public static class Broken implements Link {
        public Broken() {
            throw new IllegalStateException();
        }

        public Link parent() {
            return this;
        }

        public int depth() {
            return 0;
        }
    }

    //: Chain.above changed
    //:   .parent()).thenReturn(
    public static int above(Link link) {
-       return link.parent().parent().depth();
+       return link.parent().parent().depth() + 1;
    }
}
