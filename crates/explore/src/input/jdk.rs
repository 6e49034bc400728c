//! The parts of the JDK that make good inputs: ones that are quick, repeatable and easy to read in a witness.

use crate::api::{Api, Callable};
use java::{Name, Type};

/// Constructors and methods that make objects. A parameter is given by its simple name. An entry that stands twice is
/// chosen twice as often, and the first that fits is what a witness shrinks to.
const MAKERS: &str = "
    java.util.Arrays.asList(Object[])
    java.util.ArrayList.<init>(Collection)
    java.util.ArrayList.<init>(Collection)
    java.util.ArrayList.<init>(Collection)
    java.util.ArrayList.<init>()
    java.util.LinkedList.<init>(Collection)
    java.util.LinkedList.<init>()
    java.util.HashSet.<init>(Collection)
    java.util.LinkedHashSet.<init>(Collection)
    java.util.TreeSet.<init>(Collection)
    java.util.ArrayDeque.<init>(Collection)
    java.util.HashMap.<init>()
    java.util.LinkedHashMap.<init>()
    java.util.TreeMap.<init>()
    java.util.Collections.singletonMap(Object,Object)
    java.util.AbstractMap$SimpleEntry.<init>(Object,Object)
    java.util.Collection.iterator()
    java.util.List.listIterator()
    java.util.Collections.enumeration(Collection)
    java.util.Collection.stream()
    java.util.stream.IntStream.of(int[])
    java.util.stream.LongStream.of(long[])
    java.util.stream.DoubleStream.of(double[])
    java.util.Optional.empty()
    java.util.Optional.of(Object)
    java.util.Comparator.naturalOrder()
    java.util.Comparator.reverseOrder()
    java.util.Comparator.comparingInt(ToIntFunction)
    java.util.BitSet.valueOf(long[])
    java.util.Random.<init>(long)
    java.util.UUID.<init>(long,long)
    java.util.Date.<init>(long)
    java.util.Date.from(Instant)
    java.util.GregorianCalendar.<init>(int,int,int)
    java.util.GregorianCalendar.<init>(int,int,int,int,int,int)
    java.util.GregorianCalendar.from(ZonedDateTime)
    java.util.TimeZone.getTimeZone(String)
    java.util.TimeZone.getTimeZone(ZoneId)
    java.util.Locale.forLanguageTag(String)
    java.util.regex.Pattern.compile(String)
    java.util.concurrent.ConcurrentHashMap.<init>()
    java.util.concurrent.atomic.AtomicInteger.<init>(int)
    java.util.concurrent.atomic.AtomicLong.<init>(long)
    java.util.concurrent.CompletableFuture.completedFuture(Object)
    java.util.concurrent.CompletableFuture.completedFuture(Object)
    java.util.concurrent.CompletableFuture.failedFuture(Throwable)
    java.lang.StringBuilder.<init>(String)
    java.lang.StringBuffer.<init>(String)
    java.lang.Exception.<init>(String)
    java.lang.RuntimeException.<init>(String)
    java.lang.IllegalStateException.<init>(String,Throwable)
    java.lang.IllegalStateException.<init>()
    java.io.IOException.<init>(String)
    java.lang.ClassLoader.getPlatformClassLoader()
    java.lang.Class.getGenericSuperclass()
    java.lang.Class.getMethod(String,Class[])
    java.lang.Class.getDeclaredField(String)
    java.lang.Class.getConstructor(Class[])
    java.math.BigInteger.valueOf(long)
    java.math.BigInteger.<init>(String)
    java.math.BigDecimal.valueOf(double)
    java.math.BigDecimal.valueOf(long)
    java.math.BigDecimal.<init>(String)
    java.io.StringReader.<init>(String)
    java.io.BufferedReader.<init>(Reader)
    java.io.ByteArrayInputStream.<init>(byte[])
    java.io.DataInputStream.<init>(InputStream)
    java.io.StringWriter.<init>()
    java.io.PrintWriter.<init>(Writer)
    java.io.ByteArrayOutputStream.<init>()
    java.io.DataOutputStream.<init>(OutputStream)
    java.io.PrintStream.<init>(OutputStream)
    java.io.File.<init>(String)
    java.nio.file.Paths.get(String,String[])
    java.nio.ByteBuffer.wrap(byte[])
    java.nio.CharBuffer.wrap(char[])
    java.net.URI.create(String)
    java.net.URI.toURL()
    java.text.ParsePosition.<init>(int)
    java.text.FieldPosition.<init>(int)
    java.text.DecimalFormat.<init>()
    java.text.SimpleDateFormat.<init>(String)
    java.time.Instant.ofEpochMilli(long)
    java.time.Instant.atZone(ZoneId)
    java.time.Duration.ofMillis(long)
    java.time.Duration.ofSeconds(long)
    java.time.Duration.ofMinutes(long)
    java.time.Duration.ofHours(long)
    java.time.Duration.ofDays(long)
    java.time.LocalDate.of(int,int,int)
    java.time.LocalDate.ofEpochDay(long)
    java.time.LocalDate.ofYearDay(int,int)
    java.time.LocalDate.plusDays(long)
    java.time.LocalTime.of(int,int,int)
    java.time.LocalDateTime.of(LocalDate,LocalTime)
    java.time.ZoneId.of(String)
    java.time.ZoneOffset.ofHours(int)
    java.time.Clock.fixed(Instant,ZoneId)
";

/// Classes whose constants are of another type than their own.
const CONSTANT_HOLDERS: [&str; 5] = [
    "java.nio.charset.StandardCharsets",
    "java.time.ZoneOffset",
    "java.time.temporal.ChronoField",
    "java.time.temporal.ChronoUnit",
    "java.time.temporal.IsoFields",
];

/// Packages of values, whose own constructors and methods are safe to try where the list above has nothing.
const VALUE_PACKAGES: [&str; 13] = [
    "java.awt.geom",
    "java.lang",
    "java.math",
    "java.nio",
    "java.sql",
    "java.text",
    "java.time",
    "java.time.format",
    "java.time.temporal",
    "java.util",
    "java.util.concurrent.atomic",
    "java.util.function",
    "java.util.regex",
];

/// Classes in those packages that stand for the JVM itself, or start threads.
const MACHINERY: [&str; 12] = [
    "ClassLoader",
    "Module",
    "ModuleLayer",
    "Package",
    "Process",
    "ProcessBuilder",
    "ProcessHandle",
    "Runtime",
    "SecurityManager",
    "Thread",
    "ThreadGroup",
    "Timer",
];

pub fn makers(api: &Api, wanted: &Name) -> Vec<Callable> {
    let gives_wanted = |callable: &Callable| {
        callable.erased_result().is_some_and(|ty| ty.class_name().is_some_and(|name| api.is_subclass(name, wanted)))
    };
    let mut makers: Vec<_> =
        MAKERS.split_whitespace().filter_map(|entry| find(api, entry)).filter(gives_wanted).collect();
    let offers_itself = makers.is_empty() && is_value(wanted);
    for holder in CONSTANT_HOLDERS.map(Name::from).iter().chain([wanted]) {
        let is_maker =
            |it: &&Callable| !it.has_receiver() && (it.method().is_none() || (offers_itself && holder == wanted));
        makers.extend(api.callables(holder).iter().filter(is_maker).filter(|it| gives_wanted(it)).cloned());
    }
    makers
}

/// The callable that an entry such as `java.util.Arrays.asList(Object[])` names.
pub fn find(api: &Api, entry: &str) -> Option<Callable> {
    let (path, params) = entry.strip_suffix(')')?.split_once('(')?;
    let (class, name) = path.rsplit_once('.')?;
    let simple = |ty: &Type| api.source_name(ty).rsplit('.').next().unwrap_or_default().to_owned();
    let is_it = |it: &&Callable| {
        &**it.name() == name && it.erased_params().iter().map(simple).collect::<Vec<_>>().join(",") == params
    };
    api.callables(&class.into()).iter().find(is_it).cloned()
}

pub fn overwriter(api: &Api, ty: &Type) -> Option<Callable> {
    if let Type::Array(element) = ty {
        let element = if let Type::Prim(prim) = **element { prim.keyword() } else { "Object" };
        return find(api, &format!("java.util.Arrays.fill({element}[],{element})"));
    }
    let entries = ["java.util.Collection.clear()", "java.util.Map.clear()", "java.util.Date.setTime(long)"];
    entries.iter().filter_map(|entry| find(api, entry)).find(|it| api.is_assignable(ty, &Type::class(it.class.clone())))
}

pub fn prints_its_items(api: &Api, class: &str) -> bool {
    api.new.is_jdk(class) && (api.is_subclass(class, "java.util.Collection") || class == "java.nio.file.Path")
}

/// Whether what it gives tells of the machine, and not of a test's data.
pub fn is_machinery(class: &str) -> bool {
    let is_listed = |simple| MACHINERY.contains(&simple) || matches!(simple, "System" | "Executors" | "Files");
    class.starts_with("java.") && class.rsplit('.').next().is_some_and(is_listed)
}

fn is_value(class: &str) -> bool {
    let is_plain = |(package, simple)| VALUE_PACKAGES.contains(&package) && !MACHINERY.contains(&simple);
    class.rsplit_once('.').is_some_and(is_plain)
        || class.ends_with("Exception")
        || matches!(class, "java.awt.Color" | "java.awt.Point" | "java.awt.Rectangle" | "java.awt.Dimension")
}

/// Whether a method that the JDK declares is worth calling to give an object some state.
pub fn is_mutator(callable: &Callable) -> bool {
    let takes_objects = callable.erased_params().iter().all(|param| param.is_class("java.lang.Object"));
    takes_objects && matches!(&**callable.name(), "add" | "put" | "push" | "offer" | "next" | "previous" | "remove")
}

/// Whether a method that the JDK declares shows something of an object that a caller may rely on.
pub fn is_getter(callable: &Callable) -> bool {
    let owner = &**callable.owner();
    let name = &**callable.name();
    let is_about_identity_or_threads = owner == "java.lang.Object"
        || name.starts_with("parallel")
        || matches!(name, "spliterator" | "getStackTrace" | "printStackTrace" | "capacity" | "describeConstable");
    let is_readable = is_value(owner) || owner.starts_with("java.io.");
    let is_message = owner == "java.lang.Throwable" && name.ends_with("Message");
    let gives_outcome = owner.starts_with("java.util.concurrent.") && matches!(name, "call" | "getNow" | "isDone");
    let is_readable = is_readable || matches!(owner, "java.net.URI" | "java.net.InetSocketAddress");
    // What it does with an array that is too short, or of another type, is not specified.
    let takes_array = name == "toArray" && !callable.erased_params().is_empty();
    // These tell of the class file and where it lies, and of nothing that a call did.
    let is_reflective = matches!(owner, "java.lang.ClassLoader" | "java.lang.Module" | "java.lang.Package")
        || (owner == "java.lang.Class" && name != "getName");
    (is_readable || gives_outcome)
        && !is_reflective
        && !takes_array
        && !is_message
        && !is_about_identity_or_threads
        && owner != "java.io.File"
}
