import java.util.List;

public abstract class Shelf {
    public abstract boolean isEmpty();

    /**
     * @param title what is printed on the spine, not null
     * @param copies how many there are, from 1 to 99
     * @return this shelf, for chaining
     * @throws IllegalArgumentException if {@code width} is less than or equal to zero
     * @throws java.io.IOException if the catalogue cannot be written
     */
    public abstract Shelf add(String title, int copies, double width);
    //: add pre title != null
    //: add pre copies >= 1 && copies <= 99
    //: add IllegalArgumentException width <= 0
    //: add post result == this

    /** @return {@link Shelf} */
    public abstract Shelf join(Shelf shelf);

    /** @return {@code this.next("top")} */
    public abstract Shelf top();

    /** @return a list where luck is found, null where it is not */
    public abstract java.util.List<String> lucky();

    /** @return a {@code Shelf} instance */
    public abstract Shelf next(String... labels);

    /** @return the first title, or null if the shelf is empty */
    public abstract String first();
    //: first post this.isEmpty() ==> result == null

    /** @return {@code true} if any of the titles are empty or null */
    public abstract boolean isAnyEmpty(String... titles);

    /** @return {@code true} if the titles are empty or null */
    public abstract boolean isEmpty(String... titles);
    //: isEmpty post result == (titles == null || titles.length == 0)

    /** @throws NullPointerException if {@code titles} or {@code reader} is null */
    public abstract void lend(List<String> titles, int days, Object reader);
    //: lend NullPointerException titles == null || reader == null

    /** Sorts the books. Throws an IllegalArgumentException if {@code rounds} is negative. */
    public abstract void sort(int rounds);
    //: sort IllegalArgumentException rounds < 0
}
