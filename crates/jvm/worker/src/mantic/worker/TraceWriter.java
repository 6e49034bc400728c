package mantic.worker;

import java.io.ByteArrayInputStream;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mantic.runtime.Trace;

/**
 * Writes the calls that tests make; {@code trace.rs} reads them. An object stands by its number.
 * One whose content is plain to see, such as a list, is written as calls that would make it anew.
 */
final class TraceWriter {
  private static final int END = 0;
  private static final int SITE = 1;
  private static final int OBJECT = 2;
  private static final int CALL = 3;
  private static final int RETURN = 4;

  private static final int CLASS_VALUE = 10;
  private static final int ARRAY_VALUE = 11;
  private static final int OBJECT_VALUE = 12;
  private static final int UNKNOWN_VALUE = 13;

  private static final int MOST_CALLS = 12_000;
  private static final int MOST_SIZE = 2_000_000;

  /** Larger values would make a witness that nobody reads. */
  private static final int MOST_ITEMS = 200;

  private static final int LONGEST_TEXT = 4_000;

  private static final Set<String> COPYABLE =
      Set.of(
          "java.util.ArrayDeque",
          "java.util.ArrayList",
          "java.util.HashMap",
          "java.util.HashSet",
          "java.util.LinkedHashMap",
          "java.util.LinkedHashSet",
          "java.util.LinkedList",
          "java.util.TreeMap",
          "java.util.TreeSet");

  /** Collections that have no public constructor, and that run only the JDK's code when read. */
  private static final List<String> FIXED =
      List.of(
          "java.util.Arrays$ArrayList",
          "java.util.Collections$Empty",
          "java.util.Collections$Singleton",
          "java.util.ImmutableCollections$");

  private static final CallSite AS_LIST =
      new CallSite("java.util.Arrays", "asList", "([Ljava/lang/Object;)", false);
  private static final CallSite PUT =
      new CallSite("java.util.Map", "put", "(Ljava/lang/Object;Ljava/lang/Object;)", true);

  private record Reference(int number) {}

  private record Items(String element, List<Object> values) {}

  private static final Object UNKNOWN = new Object();

  private final Reply reply;
  private final List<String> localPaths;
  private final Map<CallSite, Integer> sites = new HashMap<>();

  /** By number, and null for a copy. A list, since every identity hash is the same here. */
  private final List<Object> objects = new ArrayList<>();

  private final BitSet isJdkCall = new BitSet();
  private int calls;
  private int size;
  private int itemsLeft;

  TraceWriter(Reply reply, List<String> classPath) {
    this.reply = reply;
    localPaths = new ArrayList<>(classPath);
    localPaths.add(System.getProperty("java.io.tmpdir"));
  }

  boolean isFull() {
    return calls >= MOST_CALLS || size >= MOST_SIZE;
  }

  int enter(CallSite site, Object[] arguments) {
    boolean isOnCopy = site.hasReceiver() && isCopied(arguments[0]) && numberOf(arguments[0]) < 0;
    if (isFull() || (isOnCopy && !site.givesObject())) {
      return Trace.UNHEARD;
    }
    List<Object> values = new ArrayList<>();
    for (Object argument : arguments) {
      itemsLeft = MOST_ITEMS;
      values.add(valueOf(argument));
    }
    return writeCall(site, values);
  }

  void leave(Object result, int call) {
    boolean isOfNoUse =
        isLiteral(result)
            || result.getClass().isArray()
            || result instanceof Enum
            || (isJdkCall.get(call) && isCopied(result));
    writeReturn(call, isOfNoUse ? UNKNOWN : referenceTo(result));
  }

  void end(boolean hasTests, String failure) {
    reply.putByte(END).putFlag(hasTests).putText(failure);
  }

  private static boolean isLiteral(Object value) {
    return value == null
        || value instanceof String
        || value instanceof Class
        || value instanceof Boolean
        || value instanceof Character
        || (value instanceof Number && value.getClass().getName().startsWith("java.lang."));
  }

  private static boolean isCopied(Object value) {
    String name = value == null ? "" : value.getClass().getName();
    boolean isContainer = value instanceof Collection || value instanceof Map;
    return (isContainer && (COPYABLE.contains(name) || FIXED.stream().anyMatch(name::startsWith)))
        || value instanceof StringBuilder
        || value instanceof StringBuffer
        || name.equals("java.io.ByteArrayInputStream");
  }

  private Object valueOf(Object value) {
    if (itemsLeft-- <= 0) {
      return UNKNOWN;
    } else if (value instanceof String text) {
      // A witness must replay on other machines.
      boolean isLocal = localPaths.stream().anyMatch(text::contains);
      return isLocal || text.length() > LONGEST_TEXT ? UNKNOWN : text;
    } else if (isLiteral(value)) {
      return value;
    } else if (value.getClass().isArray()) {
      return itemsOf(value);
    } else if (value instanceof Enum<?> constant) {
      String owner = constant.getDeclaringClass().getName();
      return make(owner, new CallSite(owner, constant.name(), "L", false));
    }
    return isCopied(value) && numberOf(value) < 0 ? copyOf(value) : referenceTo(value);
  }

  private Object itemsOf(Object array) {
    if (Array.getLength(array) > itemsLeft) {
      return UNKNOWN;
    }
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < Array.getLength(array); i++) {
      values.add(valueOf(Array.get(array, i)));
    }
    return new Items(array.getClass().getComponentType().getTypeName(), values);
  }

  private Object copyOf(Object value) {
    String name = value.getClass().getName();
    if (value instanceof Map<?, ?> map) {
      return map.size() > itemsLeft ? UNKNOWN : copyOfMap(map, name);
    } else if (value instanceof Collection<?> collection) {
      Object list = make("java.util.List", AS_LIST, itemsOf(collection.toArray()));
      String copy = COPYABLE.contains(name) ? name : "java.util.LinkedHashSet";
      boolean isFixedList = value instanceof List && !COPYABLE.contains(name);
      return isFixedList ? list : construct(copy, "(Ljava/util/Collection;)", list);
    } else if (value instanceof ByteArrayInputStream stream) {
      return construct(name, "([B)", bytesLeftIn(stream));
    }
    return construct(name, "(Ljava/lang/String;)", valueOf(value.toString()));
  }

  private Object copyOfMap(Map<?, ?> map, String name) {
    Object copy = construct(COPYABLE.contains(name) ? name : "java.util.LinkedHashMap", "()");
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      List<Object> values = Arrays.asList(copy, valueOf(entry.getKey()), valueOf(entry.getValue()));
      writeReturn(writeCall(PUT, values), UNKNOWN);
    }
    return copy;
  }

  private Object bytesLeftIn(ByteArrayInputStream stream) {
    if (stream.available() > LONGEST_TEXT) {
      return UNKNOWN;
    }
    byte[] bytes = stream.readAllBytes();
    // Back to where it was, without moving its mark.
    stream.reset();
    stream.skip(stream.available() - bytes.length);
    String text = new String(bytes, StandardCharsets.UTF_8);
    return Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes)
        ? make("byte[]", new CallSite("java.lang.String", "getBytes", "()", true), valueOf(text))
        : itemsOf(bytes);
  }

  private Object construct(String className, String descriptor, Object... values) {
    return make(className, new CallSite(className, "<init>", descriptor, false), values);
  }

  private Object make(String className, CallSite site, Object... values) {
    Reference made = number(null, className);
    writeReturn(writeCall(site, Arrays.asList(values)), made);
    return made;
  }

  private int numberOf(Object object) {
    int number = objects.size() - 1;
    while (number >= 0 && objects.get(number) != object) {
      number--;
    }
    return number;
  }

  private Reference referenceTo(Object object) {
    int known = numberOf(object);
    return known >= 0 ? new Reference(known) : number(object, object.getClass().getName());
  }

  private Reference number(Object object, String className) {
    reply.putByte(OBJECT).putText(className);
    objects.add(object);
    return new Reference(objects.size() - 1);
  }

  private int writeCall(CallSite site, List<Object> values) {
    if (sites.putIfAbsent(site, sites.size()) == null) {
      reply.putByte(SITE).putText(site.owner()).putText(site.name()).putText(site.descriptor());
      reply.putFlag(site.hasReceiver());
    }
    reply.putByte(CALL).putInt(sites.get(site)).putInt(values.size());
    values.forEach(this::write);
    isJdkCall.set(calls, site.isJdk());
    return calls++;
  }

  private void writeReturn(int call, Object value) {
    reply.putByte(RETURN).putInt(call);
    write(value);
  }

  private void write(Object value) {
    size++;
    if (Node.Literal.canHold(value)) {
      size += value instanceof String text ? text.length() : 0;
      Node.Literal.write(reply, value);
    } else if (value instanceof Class<?> type) {
      reply.putByte(CLASS_VALUE).putText(type.getTypeName());
    } else if (value instanceof Items items) {
      reply.putByte(ARRAY_VALUE).putText(items.element()).putInt(items.values().size());
      items.values().forEach(this::write);
    } else if (value instanceof Reference reference) {
      reply.putByte(OBJECT_VALUE).putInt(reference.number());
    } else {
      reply.putByte(UNKNOWN_VALUE);
    }
  }
}
