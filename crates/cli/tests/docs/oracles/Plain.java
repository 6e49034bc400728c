/** What the grammar reads where the scorers are silent. */
public abstract class Plain {
    public abstract boolean isSealed();
    public abstract int getLevel();

    /** Seals this tank. */
    public abstract void seal();
    //: seal post this.isSealed()

    /** @throws IllegalStateException after {@link #seal()} has been called */
    public abstract void stir();
    //: stir IllegalStateException this.isSealed()

    /** Pours it in, and raises the level by the given litres. */
    public abstract void pour(int litres);
    //: pour post this.getLevel() == old(this.getLevel()) + litres

    /** If there is room, raises the level by the given litres. */
    public abstract void offer(int litres);

    /** @return whether the level exceeds the mark */
    public abstract boolean isAbove(int mark);
    //: isAbove post result == (this.getLevel() > mark)

    /** @return the product of width and height */
    public abstract long area(int width, int height);
    //: area post result == width * height

    /** @return the smaller of the two arguments */
    public abstract int least(int first, int second);
    //: least post result == Math.min(first, second)

    /** @return base^power */
    public abstract int raised(int base, int power);

    /** @return high if the wanted is odd, low otherwise */
    public abstract int pick(int wanted, int high, int low);
    //: pick post wanted % 2 != 0 ? result == high : result == low

    /** @throws NullPointerException if any of the arguments is null */
    public abstract void label(String text, int size, Object colour);
    //: label NullPointerException text == null || colour == null
}
