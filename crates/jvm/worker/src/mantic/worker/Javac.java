package mantic.worker;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;

/** Runs javac's command line in this JVM, where it is quick once it has compiled a witness. */
final class Javac {
  private Javac() {}

  static void run(Request request, Reply reply) {
    String[] arguments = request.getTexts().toArray(new String[0]);
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    Thread.currentThread().setContextClassLoader(Javac.class.getClassLoader());
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(InputStream.nullInputStream(), log, log, arguments);
    reply.putByte(status).putText(log.toString(StandardCharsets.UTF_8));
  }
}
