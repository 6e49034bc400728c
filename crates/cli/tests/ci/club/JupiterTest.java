package club;

import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JupiterTest {
    private Club.Pass pass;

    @BeforeEach
    void join() {
        pass = Club.Pass.builder().key("K7-" + "qx92-zz".toUpperCase()).tier(Club.Tier.GOLD).build();
    }

    @Test
    void knowsItsGuest() {
        Club.Guest child = new Club.Guest(9);
        pass.invite(child);
        assertTrue(pass.admits(child), "this fails in the new version");
    }

    @Test
    void bills() {
        assertEquals(9, Club.bill(pass, nights -> 7 * nights));
    }

    @Nested
    class Counts {
        @ParameterizedTest
        @ValueSource(strings = {"none", "K7-QX92-ZZ"})
        void lists(String key) {
            Club.count(Map.of(key, new ArrayList<>(List.of(1, 2))), new long[] {5L});
        }
    }
}
