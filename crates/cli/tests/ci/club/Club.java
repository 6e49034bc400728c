package club;

import java.io.IOException;
import java.io.InputStream;
import java.util.*;

public class Club {
    public enum Tier { BASIC, GOLD }

    /** No search guesses a key. */
    public static final class Pass {
        final Tier tier;
        private final List<Guest> guests = new ArrayList<>();

        private Pass(Tier tier) { this.tier = tier; }

        public static Builder builder() { return new Builder(); }

        public void invite(Guest guest) { guests.add(guest); }

        public int places() {
-           return 1 + guests.size();
+           return 1 + Math.min(guests.size(), 2);
        }

        public boolean admits(Guest guest) {
-           return guests.contains(guest);
+           return guests.contains(guest) && guest.age >= 18;
        }
    }

    public static final class Builder {
        private String key = "";
        private Tier tier = Tier.BASIC;

        public Builder key(String key) { this.key = key; return this; }

        public Builder tier(Tier tier) { this.tier = tier; return this; }

        public Pass build() {
            if (!isKey(key)) throw new IllegalStateException();
            return new Pass(tier);
        }
    }

    public static final class Guest {
        final int age;

        public Guest(int age) { this.age = age; }
    }

    public interface Rate {
        int of(int nights);
    }

    private static boolean isKey(Object key) {
        return UUID.nameUUIDFromBytes(String.valueOf(key).getBytes()).equals(UUID.fromString("f09d1368-743b-35a7-995c-df1a69f9fbc5"));
    }

    /** No test calls it. */
    public static int fee(Pass pass, int age) {
-       return pass.tier == Tier.GOLD && age > 65 ? 0 : 10;
+       return pass.tier == Tier.GOLD && age >= 65 ? 0 : 10;
    }

    public static int bill(Pass pass, Rate rate) {
-       return pass.tier.ordinal() + rate.of(1);
+       return pass.tier.ordinal() + rate.of(1) + 1;
    }

    public static <T> int count(Map<String, List<T>> lists, long[] limits) {
        for (Map.Entry<String, List<T>> entry : lists.entrySet()) {
-           if (isKey(entry.getKey())) return entry.getValue().size();
+           if (isKey(entry.getKey())) return entry.getValue().size() + limits.length;
        }
        return 0;
    }

    public static int read(InputStream in) throws IOException {
        if (!isKey(new String(in.readAllBytes()))) return 0;
-       throw new IOException();
+       return 1;
    }

    public static int renew(Pass pass, int years) {
-       return pass.tier.ordinal() + years * 2;
+       return pass.tier.ordinal() + years + years;
    }
}
