package objects;

public final class Settings {
    private static int limit = 10;

    private Settings() {}

    //: Settings.setLimit changed
    //:   objects.Settings.setLimit(0); return objects.Settings.getLimit();: 0 -> 1
    public static void setLimit(int value) {
-       limit = value;
+       limit = Math.max(value, 1);
    }

    public static int getLimit() {
        return limit;
    }
}
