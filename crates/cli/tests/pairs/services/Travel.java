package services;

import java.lang.annotation.*;
import java.util.*;

/** Services on wide records, request bodies and sessions. */
public class Travel {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Service {}

    public record Trip(
            String id, String origin, String target, Map<String, String> notes, List<String> stops, Set<String> tags,
            Integer seats, Traveller traveller, Map<String, Integer> fares, List<String> meals, String carrier) {}

    public static class Traveller {
        private String name, city, phone, note;
        private Integer age, miles;

        public String getName() { return name; }
        public String getCity() { return city; }
        public Integer getAge() { return age; }
        public Integer getMiles() { return miles; }
        public void setName(String name) { this.name = name; }
        public void setCity(String city) { this.city = city; }
        public void setPhone(String phone) { this.phone = phone; }
        public void setNote(String note) { this.note = note; }
        public void setAge(Integer age) { this.age = age; }
        public void setMiles(Integer miles) { this.miles = miles; }
    }

    public interface Trips {
        Optional<Trip> findByCode(String code);

        boolean isClosed(String season);

        int countSeats(long flight);
    }

    public interface Session {
        Object getAttribute(String name);

        void invalidate();
    }

    @Service
    public static class Desk {
        private final Trips trips;

        public Desk(Trips trips) {
            this.trips = trips;
        }

        //: Travel.Desk.label changed
        public String label(String code) {
            Trip trip = trips.findByCode(code).orElseThrow();
            Traveller who = trip.traveller();
            String head = who.getName().trim() + who.getCity().trim() + who.getAge().intValue() + who.getMiles().intValue();
            if (trip.stops().isEmpty() || trip.meals().isEmpty()) return head;
-           return head + trip.stops().get(0) + "/" + trip.meals().get(0);
+           return head + trip.stops().get(0) + "+" + trip.meals().get(0);
        }

        //: Travel.Desk.seats changed
        //:   isClosed
        public int seats(long flight) {
+           if (trips.isClosed("winter")) return 0;
            return trips.countSeats(flight);
        }

        //: Travel.Desk.greet changed
        //:   getAttribute
        public String greet(Session session) {
            Traveller who = (Traveller) session.getAttribute("traveller");
-           return "Hello " + who.getName();
+           return "Dear " + who.getName();
        }

        //: Travel.Desk.search changed
        //:   "cabin"
        public String search(Map<String, Object> query) {
            if (query.get("origin") == null || query.get("target") == null || query.get("day") == null) return "incomplete";
            if (query.get("adults") == null || query.get("cabin") == null) return "incomplete";
-           return "found";
+           return "searching";
        }
    }

    //: Travel.Broken.start unexplored
    //:   no input made it return
    public static class Broken {
        private static String setting;

        public static void start() {
-           setting.length();
+           throw new IllegalStateException(String.valueOf(setting));
        }
    }

    //: Travel.Caller.frames changed
    //:   1 -> 2
    public static class Caller {
        public static int frames() {
            String caller = new Throwable().getStackTrace()[1].getMethodName();
-           return caller == null ? 0 : 1;
+           return caller == null ? 0 : 2;
        }
    }
}
