//! Values of the JDK's types that random arguments would seldom make.

use super::sources::Source;
use super::{Catalog, Generator, Node, OpId, TypeId};
use java::{Primitive, Type};
use spec::Literal;

/// A method that reads a text, and texts that it accepts. The dates lie at the ends of months and years, and on the
/// eves of changes of daylight saving.
const READERS: [(&str, &str); 15] = [
    (
        "java.time.Instant.parse(CharSequence)",
        "2024-06-15T12:00:00Z 2024-02-29T23:59:59Z 2024-12-31T22:30:00Z \
        2025-01-01T00:00:00Z 2024-03-31T00:30:00Z 2024-06-16T08:00:00Z 2024-06-14T17:00:00Z",
    ),
    ("java.time.LocalDate.parse(CharSequence)", "2024-06-15 2024-01-31 2024-02-29 2023-02-28 2024-12-31 2021-01-01"),
    (
        "java.time.LocalDateTime.parse(CharSequence)",
        "2024-06-15T12:00 2024-01-31T23:59:59 2024-03-31T02:30 2024-12-30T00:00",
    ),
    (
        "java.time.ZonedDateTime.parse(CharSequence)",
        "2024-03-30T12:00+01:00[Europe/Paris] 2024-10-26T12:00+02:00[Europe/Paris] \
        2024-11-03T00:30-04:00[America/New_York] 2024-03-10T00:00-05:00[America/New_York] 2024-01-31T23:30+09:00[Asia/Tokyo]",
    ),
    ("java.time.OffsetDateTime.parse(CharSequence)", "2024-06-15T12:00Z 2024-12-31T23:30-05:00 2024-03-01T00:30+09:00"),
    ("java.time.YearMonth.parse(CharSequence)", "2024-02 2023-02 2024-12"),
    ("java.time.ZoneId.of(String)", "UTC Europe/Paris America/New_York Asia/Kolkata"),
    ("java.util.TimeZone.getTimeZone(String)", "Europe/Paris America/New_York Asia/Kolkata"),
    ("java.util.Locale.forLanguageTag(String)", "en-US de-DE tr-TR fr ja-JP"),
    ("java.util.Currency.getInstance(String)", "EUR USD JPY KWD"),
    ("java.math.BigDecimal.<init>(String)", "0.00 0.01 1.005 2.50 9.99 10.0 19.995 100.00"),
    ("java.net.InetAddress.getByName(String)", "192.0.2.1 10.0.0.1 127.0.0.1 224.0.0.1 ::1 2001:db8::1"),
    (
        "java.net.URI.create(String)",
        "/a /a/b?c=d /a%2Fb /a%20b http://a.invalid https://u@a.invalid:8443/b/../c?d=e%26f#g mailto:a@b.invalid",
    ),
    ("java.nio.charset.Charset.forName(String)", "UTF-8 ISO-8859-1 UTF-16"),
    ("java.time.Period.parse(CharSequence)", "P1D P1M P1Y P1Y2M3D"),
];

/// The class that tells the time, and how to add to it with the size of a step in milliseconds.
const CLOCKS: [(&str, &str, u64); 5] = [
    ("java.time.Instant.now()", "java.time.Instant.plusMillis(long)", 1),
    ("java.time.LocalDate.now()", "java.time.LocalDate.plusDays(long)", 86_400_000),
    ("java.time.LocalDateTime.now()", "java.time.LocalDateTime.plusSeconds(long)", 1_000),
    ("java.time.OffsetDateTime.now()", "java.time.OffsetDateTime.plusSeconds(long)", 1_000),
    ("java.time.ZonedDateTime.now()", "java.time.ZonedDateTime.plusSeconds(long)", 1_000),
];

/// A word in the name of a parameter or a setter, and texts that such a name suggests.
const NAMED_TEXTS: [(&str, &str); 12] = [
    ("mail", "ann@example.com Ann.Lee+x@Example.org"),
    ("url", "https://example.com/a?b=c"),
    ("phone", "+15550100 555-0100"),
    ("password", "s3cret-Word"),
    ("name", "Ann ann Ann_Lee"),
    ("date", "2024-02-29"),
    ("currency", "EUR usd"),
    ("country", "DE us"),
    ("zip", "12345"),
    ("path", "/a/b a/b.txt"),
    ("version", "1.2.3 1.10.0"),
    ("uuid", "123e4567-e89b-12d3-a456-426614174000"),
];

/// The operation, if it gives exactly that class, or a subtype of an interface of `java.time`.
fn giving(catalog: &mut Catalog, entry: &'static str, slot: TypeId) -> Option<OpId> {
    let wanted = catalog.ty(slot).class_name()?;
    let is_near =
        entry.strip_prefix(&**wanted).is_some_and(|rest| rest.starts_with('.')) || wanted.starts_with("java.time.");
    let op = is_near.then(|| catalog.jdk_op(entry))??;
    catalog.conforms(catalog.op(op).result?, slot).then_some(op)
}

/// Texts that stand for values of that class.
pub(super) fn texts_of(class: &str) -> Option<&'static str> {
    let is_its = |entry: &str| entry.strip_prefix(class).is_some_and(|rest| rest.starts_with('.'));
    READERS.into_iter().find(|(entry, _)| is_its(entry)).map(|(_, texts)| texts)
}

fn readers(catalog: &mut Catalog, slot: TypeId) -> Vec<(&'static str, &'static str)> {
    READERS.into_iter().filter(|(entry, _)| giving(catalog, entry, slot).is_some()).collect()
}

pub(super) const SAMPLES: Source = Source {
    weight: |catalog, _, slot| 40 * u32::from(!readers(catalog, slot).is_empty()),
    make: |generator, slot, _| {
        let (entry, texts) = generator.random.choice(readers(generator.catalog, slot))?;
        let text = generator.random.word(texts);
        let text = generator.catalog.text_node(text);
        generator.catalog.jdk_call(entry, vec![text])
    },
};

fn clocks(catalog: &mut Catalog, slot: TypeId) -> Vec<(&'static str, &'static str, u64)> {
    CLOCKS.into_iter().filter(|(now, ..)| giving(catalog, now, slot).is_some()).collect()
}

/// Times relative to now replay whenever they are run.
pub(super) const NEAR_NOW: Source = Source {
    weight: |catalog, clues, slot| 60 * u32::from(clues.reads_clock && !clocks(catalog, slot).is_empty()),
    make: |generator, slot, _| {
        let (now, plus, step) = generator.random.choice(clocks(generator.catalog, slot))?;
        generator.now_plus(now, plus, step)
    },
};

/// Equal literals are one object, which hides a comparison by `==`.
pub(super) const EQUAL_COPIES: Source = Source {
    weight: |catalog, clues, slot| {
        40 * u32::from(clues.compares_identity && catalog.ty(slot).is_class("java.lang.String"))
    },
    make: |generator, slot, _| {
        let text = Node::new(slot, generator.literals.text());
        generator.catalog.jdk_call("java.lang.String.<init>(String)", vec![text])
    },
};

impl Generator<'_, '_> {
    fn now_plus(&mut self, now: &'static str, plus: &'static str, step: u64) -> Option<Node> {
        let span = (self.span_millis() / step) as i64 * self.random.pick(&[-1, -1, 1]);
        let span = Node::new(self.catalog.type_id(&Type::Prim(Primitive::Long)), Literal::Long(span));
        let now = self.catalog.jdk_call(now, Vec::new())?;
        self.catalog.jdk_call(plus, vec![now, span])
    }

    /// Milliseconds since 1970, for a `long` in code that reads the clock.
    pub(super) fn millis_near_now(&mut self) -> Option<Node> {
        // Called by the worker itself, `System.currentTimeMillis()` would read the machine's clock.
        let (now, plus, step) = CLOCKS[0];
        let instant = self.now_plus(now, plus, step)?;
        self.catalog.jdk_call("java.time.Instant.toEpochMilli()", vec![instant])
    }

    /// A text that looks like what the name says.
    pub(super) fn named_text(&mut self, slot: TypeId, name: &str) -> Option<Node> {
        self.catalog.ty(slot).is_class("java.lang.String").then_some(())?;
        let name = name.to_ascii_lowercase();
        let (_, texts) = NAMED_TEXTS.iter().find(|(word, _)| name.contains(word))?;
        let text = Literal::String(self.random.word(texts).replace('_', " ").encode_utf16().collect());
        self.literals.recent.push(text.clone());
        Some(Node::new(slot, text))
    }
}
