// The four examples of the Tratto paper.
import java.sql.ResultSet;
import java.sql.SQLException;

public abstract class Examples {
    /**
     * Chooses what is written beside the points of one line in the chart.
     *
     * @param series which line to change (zero-based index).
     * @param labeller makes the texts (<code>null</code> permitted).
     */
    public abstract void setLabeller(int series, Runnable labeller);
    //: setLabeller pre series >= 0

    /**
     * @param resultSet the rows to print
     * @throws SQLException if the result set is closed
     */
    public abstract void print(ResultSet resultSet) throws SQLException;
    //: print SQLException resultSet.isClosed()

    /**
     * @param array what to walk through
     * @throws IllegalArgumentException if <code>array</code> is not an array
     */
    public abstract void walk(Object array);
    //: walk IllegalArgumentException !array.getClass().isArray()
}
