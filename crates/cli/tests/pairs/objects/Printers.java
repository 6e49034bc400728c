package objects;

public class Printers {
    public interface Printer {
        String print(int page);

        void reset();
    }

    public abstract static class Framed implements Printer {
        //: Printers.Framed.print unexplored
        //:   no input ran the changed code
        @Override
        public String print(int page) {
            return "[" + body(page) + "]";
        }

        @Override
        public void reset() {}

        protected abstract String body(int page);
    }

    public static class Plain extends Framed {
        @Override
        protected String body(int page) {
            return "plain";
        }
    }

    public static class Unmade extends Framed {
        private Unmade() {}

        @Override
        protected String body(int page) {
-           return "old";
+           return "new";
        }
    }

    // It may call the changed override too, but `Framed.print` is nearer and answers for it.
    //: Printers.first same
    public static String first(Framed printer) {
        return printer.print(1);
    }
}
