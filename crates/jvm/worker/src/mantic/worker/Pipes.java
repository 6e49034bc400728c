package mantic.worker;

import java.io.FileDescriptor;
import java.lang.reflect.Field;
import java.util.List;

/** Keeps the process's standard streams from code that opens them by descriptor, as loggers do. */
final class Pipes {
  private Pipes() {}

  /** Gives the only way to the stream: the standard descriptor is from now on as good as closed. */
  static FileDescriptor take(FileDescriptor standard) {
    FileDescriptor taken = new FileDescriptor();
    Agent.open(FileDescriptor.class);
    try {
      for (String name : List.of("fd", "handle")) {
        Field field = FileDescriptor.class.getDeclaredField(name);
        field.setAccessible(true);
        field.set(taken, field.get(standard));
        field.set(standard, -1);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JDK has file descriptors of an unknown form", e);
    }
    return taken;
  }
}
