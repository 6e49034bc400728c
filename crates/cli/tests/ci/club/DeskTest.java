package club;

import static org.mockito.BDDMockito.*;

import java.util.Optional;
import org.junit.jupiter.api.*;
import org.mockito.*;

class DeskTest {
    /** No source holds it, so only a run can learn it. */
    static final String CODE = new StringBuilder("1377-DLOG").reverse().toString();

    @Mock Desk.PassRepository passes;
    @InjectMocks Desk desk;

    @BeforeEach
    void open() {
        MockitoAnnotations.openMocks(this);
    }

    @Test
    void admits() {
        when(passes.findCode(anyLong())).thenReturn(Optional.of(CODE));
        desk.admit(1);
    }

    /** No test calls greet. */
    @Test
    void knowsOwners() {
        doReturn(CODE).when(passes).owner(2);
    }

    @Test
    void thanks() {
        given(passes.sponsor(3)).willReturn(CODE);
        desk.thank(3);
    }

    @Test
    void invites() {
        willReturn(CODE).given(passes).guest(4);
        desk.invite(4);
    }

    @Test
    void counts() {
        when(passes.visits(5)).thenThrow(new IllegalStateException(CODE));
        desk.count(5);
    }

    @Test
    void renews() {
        willThrow(new IllegalStateException(CODE)).given(passes).renew(6);
        desk.renew(6);
    }
}

/** As one that needs a container does, it starts a process before any test. */
class DeskInContainerTest {
    @BeforeAll
    static void start() throws Exception {
        new ProcessBuilder("java", "-version").start().waitFor();
    }

    @Test
    void admits() {
        new Desk(null).admit(1);
    }
}
