public interface Markup {
    /**
     * Adds <b>one</b> item, e.g. a {@link java.util.List list}. Keeps a <code>&lt;= b</code>.
     * <pre>{@code
     * @Override void sample() {}
     * }</pre>
     *
     * @param item the {@code Map<K, V>}
     *     to add
     * @param <T> its type
     * @param gone no such parameter
     * @exception IllegalStateException if {@link #isFull()}
     * @throws java.lang.IllegalStateException if a <b
     */
    <T> void add(T item);
    //: add 3 text Adds one item, e.g. a list.
    //: add 3 text Keeps a `<= b`.
    //: add 8 param item the `Map<K, V>` to add
    //: add 12 throws IllegalStateException if `isFull()`
    //: add 13 throws IllegalStateException #1 if a <b

    /** {@return whether it is full} */
    boolean isFull();
    //: isFull 22 return whether it is full

    /// Takes from [#isFull] **now**.
    ///
    /// @param count in [0, 1], see [the guide](guide.html)
    void take(int count);
    //: take 26 text Takes from `isFull` now.
    //: take 28 param count in [0, 1], see the guide

    /** @param low the least */
    record Span(int low) {}
    //: <init> 33 param low the least
}
