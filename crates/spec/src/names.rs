//! Names in Java: how those of classes are shortened, and which a variable may have.

use std::sync::Arc;

/// Without a class path, an unqualified name is either one of these or a class of the default package.
const JAVA_LANG: &str = "Appendable ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException \
    AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassCastException ClassNotFoundException \
    CloneNotSupportedException Cloneable Comparable Double Enum Error Exception ExceptionInInitializerError Float \
    IllegalAccessException IllegalArgumentException IllegalStateException IndexOutOfBoundsException \
    InstantiationException Integer InterruptedException Iterable Long Math NegativeArraySizeException \
    NoClassDefFoundError NoSuchFieldException NoSuchMethodException NullPointerException Number \
    NumberFormatException Object OutOfMemoryError Record Runnable RuntimeException SecurityException Short \
    StackOverflowError StrictMath String StringBuffer StringBuilder StringIndexOutOfBoundsException System Thread \
    Throwable UnsupportedOperationException Void";

/// Java's keywords and literals, and the packages that a variable would hide.
const RESERVED: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native new \
    null package private protected public record return short static strictfp super switch synchronized this throw \
    throws transient true try var void volatile while yield com io java javax net org";

/// Whether no variable may be called so.
pub fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word == name)
}

/// The qualified name of a class as it was written.
pub(crate) fn qualified(written: &str) -> Arc<str> {
    let outermost = written.split(['.', '[']).next();
    if JAVA_LANG.split(' ').any(|name| Some(name) == outermost) {
        format!("java.lang.{written}").into()
    } else {
        written.into()
    }
}

/// The name that compiles with no import.
pub(crate) fn without_java_lang(name: &str) -> &str {
    name.strip_prefix("java.lang.").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name)
}

/// The name without its package. A nested class keeps its outer class, as in `Map.Entry`.
pub fn without_package(mut name: &str) -> &str {
    while let Some((first, rest)) = name.split_once('.')
        && !first.starts_with(char::is_uppercase)
    {
        name = rest;
    }
    name
}

/// Of a source name or a binary one, without its package and its outer classes.
pub fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}
