//! What the JDK's methods do, told by their names, since its code is not analysed.

use crate::code::{CallKind, MemberRef, Op};
use crate::{Primitive, signature};

/// Only the JDK may define classes in these packages. Arrays have its methods too.
pub(crate) fn is_platform(class: &str) -> bool {
    class.starts_with("java.") || class.starts_with('[')
}

/// Final, or as good as final, and without state that a call could change.
pub(crate) fn is_value(class: &str) -> bool {
    const VALUES: [&str; 12] = [
        "java.lang.String",
        "java.lang.Class",
        "java.lang.Enum",
        "java.math.BigDecimal",
        "java.math.BigInteger",
        "java.math.MathContext",
        "java.math.RoundingMode",
        "java.nio.charset.Charset",
        "java.util.Locale",
        "java.util.Optional",
        "java.util.UUID",
        "java.util.regex.Pattern",
    ];
    VALUES.contains(&class) || class.starts_with("java.time.") || Primitive::unboxing(class).is_some()
}

/// The operands whose content the call may change, one bit each, with the receiver first.
pub(crate) fn written_operands(method: &MemberRef, kind: CallKind) -> u32 {
    let name = &*method.name;
    let arrays = || {
        let arrays = signature::param_descriptors(&method.descriptor).take(31).map(|param| param.starts_with('['));
        arrays.zip(1..).map(|(is_array, operand)| u32::from(is_array) << operand).sum::<u32>()
    };
    match (kind, name) {
        (CallKind::Static, "arraycopy") => 1 << 2,
        (CallKind::Static, "fill" | "sort" | "parallelSort" | "setAll" | "shuffle" | "swap" | "rotate") => 1,
        (CallKind::Static, "reverse" | "addAll" | "copy" | "replaceAll" | "set") => 1,
        (CallKind::Static, _) => 0,
        (_, "getChars" | "getBytes" | "toArray") => arrays(),
        (_, "read" | "readFully" | "nextBytes") => 1 | arrays(),
        _ => u32::from(!is_value(&method.owner) && !only_reads(name)),
    }
}

fn only_reads(name: &str) -> bool {
    const PREFIXES: [&str; 12] =
        ["get", "is", "has", "contains", "to", "equals", "compare", "sub", "peek", "last", "first", "descending"];
    const SUFFIXES: [&str; 7] = ["Value", "Set", "Map", "terator", "Key", "Entry", "At"];
    const NAMES: [&str; 22] = [
        "<init>",
        "size",
        "length",
        "indexOf",
        "clone",
        "values",
        "keys",
        "elements",
        "element",
        "stream",
        "forEach",
        "format",
        "after",
        "before",
        "empty",
        "capacity",
        "cardinality",
        "floor",
        "ceiling",
        "apply",
        "test",
        "comparator",
    ];
    const WRITING: [&str; 8] = ["getAnd", "compareAnd", "toggle", "set", "poll", "remove", "delete", "insert"];
    !WRITING.iter().any(|prefix| name.starts_with(prefix))
        && (NAMES.contains(&name)
            || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || SUFFIXES.iter().any(|suffix| name.ends_with(suffix)))
}

/// Whether its result may share state with its receiver, as a view or an element does.
pub(crate) fn may_return_part(method: &MemberRef) -> bool {
    !is_value(&method.owner) && &*method.name != "clone" && !method.name.starts_with("to")
}

pub(crate) fn loads_resource(method: &MemberRef) -> bool {
    match &*method.owner {
        "java.util.ResourceBundle" => &*method.name == "getBundle",
        "java.util.ServiceLoader" => method.name.starts_with("load"),
        owner => {
            (is_platform(owner) || owner.ends_with("ClassLoader"))
                && (method.name.starts_with("getResource") || method.name.starts_with("getSystemResource"))
        }
    }
}

/// Something besides the values of the arguments, of which a search tries a few values at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixed {
    ArrayClass,
    Charset,
    Clock,
    Environment,
    Platform,
    Properties,
    StandardInput,
}

/// What a call, or the reading of a field, depends on. A locale or a zone shows too readily to be among these.
pub(crate) fn reads_fixed(member: &MemberRef) -> Option<Fixed> {
    let class = member.owner.rsplit('.').next().filter(|_| is_platform(&member.owner))?;
    let params: Vec<_> = signature::param_descriptors(&member.descriptor).collect();
    let names_charset = params.iter().skip(1).any(|it| it.contains("Charset") || *it == "Ljava/lang/String;");
    let takes = |start: &str| params.first().is_some_and(|first| first.starts_with(start)) && !names_charset;
    Some(match (class, &*member.name) {
        ("Charset", "defaultCharset") => Fixed::Charset,
        ("String", "getBytes") | ("ByteArrayOutputStream", "toString") if params.is_empty() => Fixed::Charset,
        ("String", "<init>") if takes("[B") => Fixed::Charset,
        ("InputStreamReader" | "OutputStreamWriter" | "FileReader" | "FileWriter", "<init>") if takes("") => {
            Fixed::Charset
        }
        ("Scanner" | "PrintWriter", "<init>") if takes("Ljava/io/InputStream") || takes("Ljava/io/OutputStream") => {
            Fixed::Charset
        }
        ("System", "currentTimeMillis" | "nanoTime") | ("Calendar", "getInstance") => Fixed::Clock,
        ("Date" | "GregorianCalendar", "<init>") if params.is_empty() => Fixed::Clock,
        (_, "now") if member.owner.starts_with("java.time.") && !takes("Ljava/time/Clock") => Fixed::Clock,
        ("System", "getenv") => Fixed::Environment,
        ("System", "lineSeparator") | ("Runtime", "availableProcessors") => Fixed::Platform,
        ("File", "separator" | "separatorChar" | "pathSeparator" | "pathSeparatorChar") => Fixed::Platform,
        ("System", "getProperty" | "getProperties" | "setProperty" | "clearProperty") => Fixed::Properties,
        ("Integer", "getInteger") | ("Long", "getLong") | ("Boolean", "getBoolean") => Fixed::Properties,
        ("Class", "getComponentType" | "componentType") => Fixed::ArrayClass,
        ("System", "in") => Fixed::StandardInput,
        _ => return None,
    })
}

pub(crate) fn is_logger(class: &str) -> bool {
    const LOGGERS: [&str; 7] = [
        "java.util.logging.",
        "java.lang.System$Logger",
        "org.apache.commons.logging.",
        "org.apache.log4j.",
        "org.apache.logging.log4j.",
        "org.jboss.logging.",
        "org.slf4j.",
    ];
    LOGGERS.iter().any(|logger| class.starts_with(logger))
}

/// Whether the call serves a log, be it standard error. `before` are the instructions of its statement so far.
pub(crate) fn logs(method: &MemberRef, before: &[Op]) -> bool {
    let is_standard_error =
        |op: &Op| op.field().is_some_and(|it| (&*it.owner, &*it.name) == ("java.lang.System", "err"));
    is_logger(&method.owner)
        || (&*method.name == "printStackTrace" && method.descriptor.starts_with("()"))
        || (&*method.owner == "java.io.PrintStream" && before.first().is_some_and(is_standard_error))
}

/// Whether the call does no more with its numbers than to set a capacity.
pub(crate) fn only_reserves_room(method: &MemberRef) -> bool {
    const GROWING: [&str; 9] = [
        "Builder",
        "StringBuffer",
        "List",
        "Map",
        "Set",
        "ArrayDeque",
        "Vector",
        "ByteArrayOutputStream",
        "StringWriter",
    ];
    let is_growing = is_platform(&method.owner) && GROWING.iter().any(|it| method.owner.ends_with(it));
    is_growing
        && matches!(
            (&*method.name, &*method.descriptor),
            ("<init>", "(I)V" | "(IF)V") | ("ensureCapacity" | "trimToSize", _)
        )
}

/// Whether the call has no effect but to throw for a null, which the next line may do as well.
pub(crate) fn only_checks(method: &MemberRef) -> bool {
    is_platform(&method.owner) && matches!(&*method.name, "requireNonNull" | "getClass")
}

/// Calls that static initialisers are full of, and that do not throw there in practice.
pub(crate) fn is_harmless(method: &MemberRef) -> bool {
    let takes_text = || method.descriptor.starts_with("(Ljava/lang/String;");
    match &*method.owner {
        "java.lang.Object" | "java.lang.Enum" | "java.lang.StringBuilder" | "java.lang.StringBuffer" => true,
        "java.lang.ThreadLocal" | "java.lang.Math" | "java.lang.StrictMath" | "java.util.logging.Logger" => true,
        "java.util.Arrays" | "java.util.Collections" | "java.util.Objects" | "java.util.Comparator" => true,
        "java.lang.Class" => !matches!(&*method.name, "forName" | "newInstance" | "cast" | "asSubclass"),
        "java.math.BigDecimal" | "java.math.BigInteger" => {
            matches!(&*method.name, "valueOf" | "<init>") && !takes_text()
        }
        owner if Primitive::unboxing(owner).is_some() => !takes_text(),
        owner if owner.starts_with("java.util.") => {
            matches!(&*method.name, "<init>" | "add" | "addAll" | "put" | "putAll")
        }
        _ => &*method.name == "clone",
    }
}

/// The methods that it may call on an argument that it takes as a plain `Object`.
pub(crate) fn called_on_objects(method: &MemberRef) -> &'static [&'static str] {
    const PRINTING: [&str; 7] = ["append", "insert", "valueOf", "print", "format", "toString", "deepToString"];
    let name = &*method.name;
    if PRINTING.iter().any(|prefix| name.starts_with(prefix)) {
        &["toString"]
    } else if !method.owner.starts_with("java.util.") || name.starts_with("require") || name.ends_with("Null") {
        &[]
    } else if name.starts_with("sort") || name.starts_with("binarySearch") || matches!(name, "min" | "max") {
        &["compareTo"]
    } else if matches!(name, "equals" | "deepEquals" | "indexOf" | "lastIndexOf") {
        &["equals"]
    } else if matches!(name, "hash" | "hashCode" | "deepHashCode") {
        &["hashCode"]
    } else if method.owner.ends_with("List") {
        if matches!(name, "contains" | "remove") { &["equals"] } else { &[] }
    } else if ["Map", "Set", "Collection", "Queue", "Hashtable"].iter().any(|kind| method.owner.ends_with(kind)) {
        &["equals", "hashCode", "compareTo"]
    } else {
        &[]
    }
}
