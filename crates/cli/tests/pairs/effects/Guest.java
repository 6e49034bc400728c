package effects;

public class Guest {
    //: Guest.isGuest changed
    //:   isGuest(new String("guest")): true -> false
    public static boolean isGuest(String name) {
-       return "guest".equals(name);
+       return "guest" == name;
    }
}
