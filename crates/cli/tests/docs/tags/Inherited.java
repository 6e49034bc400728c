public class Inherited {
    interface Source<T> {
        /**
         * @param key what to find
         * @return the place
         * @throws Exception if it is lost
         */
        int find(T key) throws Exception;
    }

    public static class Silent implements Source<String> {
        public int find(String name) { return 0; }
        //: find 4 param name what to find
        //: find 5 return the place
        //: find 6 throws Exception if it is lost
    }

    public static class Adding extends missing.Base implements Source<String> {
        /** @return {@inheritDoc} or zero */
        public int find(String key) { return 0; }
        //: find 5 return the place
        //: find 19 return or zero
        //: find 4 param key what to find
    }
}
