package unearned;

import java.util.HashMap;
import java.util.Map;

/** Differences that a caller can see, and no witness shows. */
public class Unshown {
    public static class Headers {
        private final Map<String, String> all;

        private Headers(Map<String, String> all) {
            this.all = all;
        }

        public static Headers none() {
            return new Headers(new HashMap<>());
        }

        //: Unshown.Headers.copy unexplored
        //:   seems to give a shared object in one version and a copy in the other
        public Headers copy() {
-           return new Headers(new HashMap<>(all));
+           return new Headers(all);
        }

        public void put(String name, String value) {
            all.put(name, value);
        }
    }
}
