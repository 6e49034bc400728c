package mantic.worker;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Evaluates terms on the live objects of a run, and writes their values for inference. */
final class Recorder {
  private static final int UNDEFINED = 0;
  private static final int IMPURE = 1;
  private static final int NULL = 2;
  private static final int BOOLEAN = 3;
  private static final int CHAR = 4;
  private static final int INT = 5;
  private static final int LONG = 6;
  private static final int FLOAT = 7;
  private static final int DOUBLE = 8;
  private static final int TEXT = 9;
  private static final int ITEMS = 10;
  private static final int ENTRIES = 11;
  private static final int CONSTANT = 12;
  private static final int OPAQUE = 13;

  static final int LONGEST = 256;
  private static final int LONGEST_UNABRIDGED = 10_000;
  private static final int DEPTH = 3;

  /** An object as it was at one moment: its text, or copies of its parts. */
  private record Copy(int tag, Object original, String text, List<Object> parts) {}

  private final Reply reply;
  private final Node[] termsBefore;
  private final Node[] termsAfter;
  private final int longest;

  /** Whether to find out which terms change the objects, at the cost of spoiling later values. */
  private final boolean screens;

  private final Map<String, Integer> classIds = new HashMap<>();
  private final List<Object> identities = new ArrayList<>();

  Recorder(Reply reply, Request request, List<Symbol> symbols, boolean screens) {
    this.reply = reply;
    termsBefore = Node.readAll(request, symbols);
    termsAfter = Node.readAll(request, symbols);
    longest = request.getFlag() ? LONGEST_UNABRIDGED : LONGEST;
    this.screens = screens;
  }

  int termCount() {
    return termsBefore.length + termsAfter.length;
  }

  /** Writes the terms before the call, how it ended and the terms after it, as far as it got. */
  void record(Run run) {
    identities.clear();
    run.mostItems = longest;
    run.awaitsAnswer = false;
    reply.putFlag(run.build());
    if (!run.isBuilt) {
      return;
    }
    writeTerms(run, termsBefore);
    run.call();
    reply.putFlag(run.outcome.isObserved());
    if (!run.outcome.isObserved()) {
      return;
    }
    reply.putFlag(run.outcome.returned());
    if (run.outcome.returned()) {
      writeTerms(run, termsAfter);
    } else {
      writeClass(run.outcome.catchableClass());
    }
  }

  private void writeTerms(Run run, Node[] terms) {
    for (Node term : terms) {
      StateDigest.State before = screens ? run.side.digest.of(run.roots, run.roots) : null;
      Outcome copied = run.guarded(same -> copy(term.evaluate(run), DEPTH));
      if (screens && !before.matches(run.side.digest.of(run.roots, run.roots))) {
        reply.putByte(IMPURE);
      } else if (copied.returned()) {
        write(copied.value());
      } else {
        reply.putByte(UNDEFINED);
      }
    }
  }

  private Object copy(Object value, int depth) {
    if (value instanceof Enum<?> constant) {
      return new Copy(CONSTANT, value, constant.name(), null);
    } else if (value instanceof CharSequence text) {
      requireShort(text.length() / 16);
      return new Copy(TEXT, value, text.toString(), null);
    } else if (StateDigest.isImmutable(value) && !(value instanceof Class)) {
      return value;
    }
    List<Object> parts = new ArrayList<>();
    if (depth > 0 && value.getClass().isArray()) {
      requireShort(Array.getLength(value));
      for (int i = 0; i < Array.getLength(value); i++) {
        parts.add(copy(Array.get(value, i), depth - 1));
      }
      return new Copy(ITEMS, value, null, parts);
    } else if (depth > 0 && value instanceof Collection<?> items) {
      for (Object item : items) {
        parts.add(copy(item, depth - 1));
        requireShort(parts.size());
      }
      return new Copy(ITEMS, value, null, parts);
    } else if (depth > 0 && value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        parts.add(copy(entry.getKey(), depth - 1));
        parts.add(copy(entry.getValue(), depth - 1));
        requireShort(parts.size());
      }
      return new Copy(ENTRIES, value, null, parts);
    }
    return new Copy(OPAQUE, value, null, null);
  }

  private void requireShort(int length) {
    if (length > longest) {
      throw new IllegalStateException("too long to record");
    }
  }

  private void write(Object value) {
    if (value == null) {
      reply.putByte(NULL);
    } else if (value instanceof Boolean flag) {
      reply.putByte(BOOLEAN).putFlag(flag);
    } else if (value instanceof Character unit) {
      reply.putByte(CHAR).putInt(unit);
    } else if (value instanceof Long number) {
      reply.putByte(LONG).putLong(number);
    } else if (value instanceof Float number) {
      reply.putByte(FLOAT).putInt(Float.floatToIntBits(number));
    } else if (value instanceof Double number) {
      reply.putByte(DOUBLE).putLong(Double.doubleToLongBits(number));
    } else if (value instanceof Number number) {
      reply.putByte(INT).putInt(number.intValue());
    } else {
      writeObject((Copy) value);
    }
  }

  private void writeObject(Copy copy) {
    int identity = 0;
    while (identity < identities.size() && identities.get(identity) != copy.original()) {
      identity++;
    }
    if (identity == identities.size()) {
      identities.add(copy.original());
    }
    reply.putByte(copy.tag()).putInt(identity);
    writeClass(copy.original().getClass());
    if (copy.text() != null) {
      reply.putText(copy.text());
    } else if (copy.parts() != null) {
      reply.putInt(copy.parts().size());
      for (Object part : copy.parts()) {
        write(part);
      }
    }
  }

  /** A class is its number in this reply; the first time, its supertypes follow. */
  private void writeClass(Class<?> type) {
    String key =
        Version.isUnderTest(type)
            ? type.getClassLoader().getName() + type.getName()
            : type.getName();
    Integer known = classIds.putIfAbsent(key, classIds.size());
    reply.putInt(known == null ? classIds.size() - 1 : known);
    if (known == null) {
      Set<String> names = new LinkedHashSet<>();
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        names.add(sourceName(owner));
      }
      if (!Throwable.class.isAssignableFrom(type)) {
        addInterfaces(type, names);
      }
      reply.putInt(names.size());
      for (String name : names) {
        reply.putText(name);
      }
    }
  }

  private static void addInterfaces(Class<?> type, Set<String> names) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Class<?> implemented : owner.getInterfaces()) {
        names.add(sourceName(implemented));
        addInterfaces(implemented, names);
      }
    }
  }

  private static String sourceName(Class<?> type) {
    return type.getTypeName().replace('$', '.');
  }
}
