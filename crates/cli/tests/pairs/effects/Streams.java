package effects;

import java.io.*;

public class Streams {
    //: Streams.peek changed
    //:   no longer closes in
    public static int peek(InputStream in) throws IOException {
-       try (in) {
            return in.read();
-       }
    }

    //: Streams.send changed
    //:   no longer flushes out
    public static void send(Writer out) throws IOException {
        out.write("ping");
-       out.flush();
    }

    //: Streams.magic changed
    //:   reads one at a time
    public static byte[] magic(InputStream in) throws IOException {
        byte[] magic = new byte[2];
-       in.readNBytes(magic, 0, 2);
+       in.read(magic);
        return magic;
    }

    //: Streams.orNothing changed
    //:   throws java.io.UncheckedIOException -> 0
    public static int orNothing(Reader in) {
        try {
            return in.read();
        } catch (IOException e) {
-           throw new UncheckedIOException(e);
+           return 0;
        }
    }
}
