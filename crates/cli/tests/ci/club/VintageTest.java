package club;

import org.junit.Test;

public class VintageTest {
    @Test(timeout = 1000)
    public void reads() throws Exception {
        Club.read(getClass().getResourceAsStream("key.txt"));
    }
}
