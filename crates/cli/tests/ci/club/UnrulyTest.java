package club;

import java.io.FileOutputStream;
import java.net.Socket;
import org.junit.jupiter.api.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class UnrulyTest {
    @Test void a() { System.exit(1); }
    @Test void b() { while (true) { } }
    @Test void c() throws Exception { new FileOutputStream("FOLDER/written").close(); }
    @Test void d() throws Exception { new ProcessBuilder("touch", "FOLDER/started").start().waitFor(); }
    @Test void e() throws Exception { new Socket("127.0.0.1", PORT).close(); }
    @Test void f() throws Exception { new java.util.concurrent.CountDownLatch(1).await(); }
    @Test void g() { System.out.println("noise"); Club.renew(Club.Pass.builder().key("K7-QX92-ZZ").build(), 1); }
    @RepeatedTest(Integer.MAX_VALUE) void h() { for (long i = 0; i < 4_000_000; i++) { } }
}

class HangingTest {
    @Test void a() { new Club(); "a".repeat(60).matches("(.*a){30}b"); }
}
