import missing.annotations.*;

public interface Marked {
    @NonNull String explicit(@NonNull String key, String other);
    //: explicit pre key != null
    //: explicit post result != null

    @NullMarked
    interface ByDefault<T> {
        @Nullable String find(String key, @Nullable String fallback, T item, int size);
        //: find pre key != null
    }
}
