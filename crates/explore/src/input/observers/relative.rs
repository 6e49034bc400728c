//! A time that depends on the clock, as its distance from now, which is the same whenever the witness runs.

use super::{Observer, Shown};
use crate::input::{Catalog, Scenario, witness};
use jvm::Difference;

pub const NAME: &str = "relative";

/// Seconds would tell more, but a slow replay could be off by one.
const UNITS: [(&str, &str); 2] = [("minutes", "60000.0"), ("tens of seconds", "10000.0")];

/// The milliseconds from now to `$`.
fn distance(class: &str) -> Option<String> {
    Some(match class {
        "long" | "java.lang.Long" => "($ - System.currentTimeMillis())".into(),
        "java.util.Date" | "java.sql.Timestamp" => "($.getTime() - System.currentTimeMillis())".into(),
        "java.util.Calendar" => "($.getTimeInMillis() - System.currentTimeMillis())".into(),
        "java.time.LocalDate" => "java.time.temporal.ChronoUnit.DAYS.between(java.time.LocalDate.now(), $)".into(),
        "java.time.Instant" | "java.time.LocalDateTime" | "java.time.OffsetDateTime" | "java.time.ZonedDateTime" => {
            format!("java.time.Duration.between({class}.now(), $).toMillis()")
        }
        _ => return None,
    })
}

pub fn guesses(catalog: &Catalog, scenario: &Scenario, difference: &Difference) -> Vec<(&'static str, Vec<String>)> {
    let is_value = difference.observer == "value" && difference.details.is_empty();
    let class =
        witness::shown_type(catalog, scenario, difference).filter(|_| is_value).map(|ty| catalog.ty(ty).type_name());
    let units: &[_] = if class.as_deref() == Some("java.time.LocalDate") { &[("days", "1.0")] } else { &UNITS };
    let guess = |(unit, size): &(&str, &str)| {
        Some((NAME, vec![distance(class.as_ref()?)?, unit.to_string(), size.to_string()]))
    };
    units.iter().filter_map(guess).collect()
}

pub const OBSERVER: Observer = Observer::new(NAME, |printer, subject, difference| {
    let [distance, unit, size] = &difference.details[..] else { unreachable!("the guess has three details") };
    let time = if printer.is_short() { subject.java } else { printer.declare(subject.java) };
    let value = format!("Math.round({} / {size})", distance.replace('$', &time.text));
    if printer.is_short() {
        printer.run(format!("{};", time.text));
    }
    Shown::with(value, format!("gives another time, in {unit} from now"))
});
