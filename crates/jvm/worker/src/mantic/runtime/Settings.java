package mantic.runtime;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The JVM-wide settings that a scenario has chosen, and a note of those that the code reads. A
 * setting is named as in {@code jvm::Setting}: "locale", or "property app.port".
 */
public final class Settings {
  public static final String CLOCK = "clock";
  private static final String LOCALE = "locale";
  private static final String ZONE = "zone";
  private static final String CHARSET = "charset";
  private static final String INPUT = "input";
  private static final String PROPERTY = "property ";
  private static final String VARIABLE = "variable ";
  private static final int MOST_NAMES = 200;
  private static final List<String> ONCE_PER_JVM = List.of("<clinit>", "loadClass", "linkCallSite");

  private static final Charset usualCharset = Charset.defaultCharset();

  /** Without a zone the JDK would look one up, which disturbs the world and has it reset again. */
  private static final TimeZone usualZone = TimeZone.getDefault();

  private static final Set<String> readInCalls = new LinkedHashSet<>();

  /** For each setting, the project's classes whose initialisers have read it. */
  private static final Map<String, Set<String>> readInInitialisers = new LinkedHashMap<>();

  private static final List<String> unreported = new ArrayList<>();
  private static Map<String, String> chosen = Collections.emptyMap();
  private static Map<String, String> applied = Collections.emptyMap();
  private static Charset charset = usualCharset;
  private static boolean isWalkingStack;

  /** The classes also serve other scenarios, so their initialisers must see the usual settings. */
  public static boolean areClassesShared = true;

  /** Most frameworks read the clock and the locale as they start, which is not worth varying. */
  public static Set<String> ownPackages = Set.of();

  private Settings() {}

  public static void choose(Map<String, String> settings) {
    chosen = settings;
    resume();
  }

  static void suspend() {
    if (areClassesShared) {
      change(Collections.emptyMap());
    }
  }

  static void resume() {
    change(chosen);
  }

  private static void change(Map<String, String> settings) {
    if (settings != applied && !(settings.isEmpty() && applied.isEmpty())) {
      boolean hadProperty = false;
      for (String name : applied.keySet()) {
        hadProperty |= name.startsWith(PROPERTY);
      }
      applied = settings;
      World.reset(hadProperty);
    }
  }

  /** The properties are the usual ones when this is called. */
  static void apply() {
    Locale.setDefault(Locale.forLanguageTag(applied.getOrDefault(LOCALE, "en-US")));
    TimeZone.setDefault(
        applied.containsKey(ZONE) ? TimeZone.getTimeZone(applied.get(ZONE)) : usualZone);
    charset = applied.containsKey(CHARSET) ? Charset.forName(applied.get(CHARSET)) : usualCharset;
    for (String name : applied.keySet()) {
      if (name.startsWith(PROPERTY)) {
        System.setProperty(name.substring(PROPERTY.length()), applied.get(name));
      }
    }
    rewindInput();
  }

  /** Each run reads standard input from its start. */
  public static void rewindInput() {
    String text = applied.get(INPUT);
    InputStream empty = System.in instanceof NoInput ? System.in : new NoInput();
    InputStream wanted =
        text == null ? empty : new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    if (wanted != System.in) {
      System.setIn(wanted);
    }
  }

  static void note(String name) {
    if (Thread.currentThread() != Guard.runner || !Guard.isActive()) {
      return;
    }
    boolean isKnown = !Guard.isInitialising() && readInCalls.contains(name);
    if (isKnown
        || readInCalls.size() == MOST_NAMES
        || isWalkingStack
        || walk(Settings::isReadOncePerJvm)) {
      return;
    }
    if (Guard.isInitialising()) {
      String reader = walk(Settings::reader);
      if (!ownPackages.contains(reader.substring(0, Math.max(0, reader.lastIndexOf('.'))))) {
        return;
      }
      readInInitialisers.putIfAbsent(name, new HashSet<>());
      readInInitialisers.get(name).add(reader);
    }
    if (readInCalls.add(name)) {
      unreported.add(name);
    }
  }

  private static <T> T walk(Function<Stream<StackWalker.StackFrame>, T> look) {
    isWalkingStack = true;
    try {
      return StackWalker.getInstance().walk(look);
    } finally {
      isWalkingStack = false;
    }
  }

  /** The class whose initialiser is running, or the logger that it uses. */
  private static String reader(Stream<StackWalker.StackFrame> frames) {
    for (Iterator<StackWalker.StackFrame> each = frames.iterator(); each.hasNext(); ) {
      StackWalker.StackFrame frame = each.next();
      if (frame.getMethodName().equals("<clinit>") || Loggers.has(frame.getClassName())) {
        return frame.getClassName();
      }
    }
    return Settings.class.getName();
  }

  /**
   * What the JDK reads to set itself up, to load a class or to link a call is not the code's doing.
   * To note it would make a search depend on what its JVM ran before.
   */
  private static boolean isReadOncePerJvm(Stream<StackWalker.StackFrame> frames) {
    for (Iterator<StackWalker.StackFrame> each = frames.iterator(); each.hasNext(); ) {
      StackTraceElement frame = each.next().toStackTraceElement();
      if (frame.getModuleName() == null && !frame.getClassName().startsWith("mantic.")) {
        return false;
      } else if (ONCE_PER_JVM.contains(frame.getMethodName())) {
        return true;
      }
    }
    return false;
  }

  /** The names that were first read since this was last asked. */
  public static List<String> takeNews() {
    List<String> news = unreported.isEmpty() ? List.of() : new ArrayList<>(unreported);
    unreported.clear();
    return news;
  }

  public static Set<String> initialisersReading(String name) {
    return readInInitialisers.getOrDefault(name, Set.of());
  }

  /** What an initialiser has read counts for every later call. */
  public static void forgetCalls() {
    readInCalls.clear();
    readInCalls.addAll(readInInitialisers.keySet());
    unreported.clear();
    unreported.addAll(readInInitialisers.keySet());
  }

  public static void forgetInitialisers() {
    readInInitialisers.clear();
  }

  public static void readLocale() {
    note(LOCALE);
  }

  public static void readZone() {
    note(ZONE);
  }

  public static Charset defaultCharset() {
    note(CHARSET);
    return charset;
  }

  private static String noted(String property) {
    note(PROPERTY.concat(String.valueOf(property)));
    return property;
  }

  public static String getProperty(String name) {
    return System.getProperty(noted(name));
  }

  public static String getProperty(String name, String otherwise) {
    return System.getProperty(noted(name), otherwise);
  }

  public static boolean getBoolean(String name) {
    return Boolean.getBoolean(noted(name));
  }

  public static Integer getInteger(String name) {
    return Integer.getInteger(noted(name));
  }

  public static Integer getInteger(String name, int otherwise) {
    return Integer.getInteger(noted(name), otherwise);
  }

  public static Integer getInteger(String name, Integer otherwise) {
    return Integer.getInteger(noted(name), otherwise);
  }

  public static Long getLong(String name) {
    return Long.getLong(noted(name));
  }

  public static Long getLong(String name, long otherwise) {
    return Long.getLong(noted(name), otherwise);
  }

  public static Long getLong(String name, Long otherwise) {
    return Long.getLong(noted(name), otherwise);
  }

  public static String getenv(String name) {
    note(VARIABLE.concat(name));
    return applied.getOrDefault(VARIABLE.concat(name), System.getenv(name));
  }

  public static Map<String, String> getenv() {
    Map<String, String> variables = new Variables();
    variables.putAll(System.getenv());
    return Collections.unmodifiableMap(variables);
  }

  private static final class Variables extends HashMap<String, String> {
    private static final long serialVersionUID = 1;

    @Override
    public String get(Object name) {
      return name instanceof String text ? getenv(text) : null;
    }

    @Override
    public String getOrDefault(Object name, String otherwise) {
      return containsKey(name) ? get(name) : otherwise;
    }

    @Override
    public boolean containsKey(Object name) {
      return get(name) != null;
    }
  }

  private static final class NoInput extends InputStream {
    @Override
    public int read() {
      note(INPUT);
      return -1;
    }
  }
}
