use super::*;

fn read(text: &str, zone: &str, order: Option<DateOrder>) -> Result<(String, String), Fault> {
    let moment = Clock::new(&TimeZone::get(zone).unwrap(), order).read(text.as_bytes())?;
    Ok((Timestamp::from_microsecond(moment.micros).unwrap().to_string(), moment.day.to_string()))
}

#[test]
fn every_spelling_of_an_instant_gives_that_instant() {
    for text in [
        "2024-03-31T14:05:00Z",
        "2024-03-31t14:05:00z",
        " 2024-03-31 14:05 ",
        "2024-03-31 14:05:00,000",
        "2024-03-31 14:05:00 UTC",
        "2024-03-31 14:05:00 +0000 UTC",
        "2024-03-31 16:05:00+02",
        "2024-04-01T01:35:00+11:30",
        "2024-03-31T16:05+02:00[Europe/Rome]",
        "2024-03-31 16:05:00.000 Europe/Rome",
        "2024-03-31 10:05:00 EDT",
        "2024-03-31 16:05:00 UTC +02:00",
        "20240331T140500Z",
        "20240331140500",
        "202403311405",
        "2024/3/31 14:05",
        "2024-03-31 16:05 GMT+2",
        "2024-03-31 19:35 UTC+5:30",
        "Sunday, 31 MARCH 2024 2:05 p.m.",
        "2024 Mar 31 14:05",
        "31.03.2024, 14:05:00",
        "3/31/24 2:05 PM",
        "3/31/2024 2:05:00\u{202F}pm",
        "31-Mar-24 14:05",
        "March 31st, 2024 at 2:05pm",
        "Sun, 31 Mar 2024 14:05:00 GMT",
        "Sun Mar 31 14:05:00 UTC 2024",
        "Sun Mar 31 2024 16:05:00 GMT+0200 (Central European Summer Time)",
        "[31/Mar/2024:09:05:00 -0500]",
        "1711893900",
        "1711893900.0",
        "1711893900000",
        "1711893900000000",
        "1711893900000000000",
        "1.7118939E+09",
        "45382.5868055556",
        "45382,5868055556",
    ] {
        assert_eq!(read(text, "UTC", None), Ok(("2024-03-31T14:05:00Z".into(), "2024-03-31".into())), "{text}");
    }
}

#[test]
fn days_and_bare_times_are_those_of_the_zone() {
    let in_rome = |text| read(text, "Europe/Rome", None).unwrap();
    assert_eq!(in_rome("2024-07-01T22:30:00Z").1, "2024-07-02");
    assert_eq!(in_rome("2024-01-01T22:30:00Z").1, "2024-01-01");
    assert_eq!(in_rome("2024-07-01"), ("2024-06-30T22:00:00Z".into(), "2024-07-01".into()));
    assert_eq!(in_rome("3/31/2024 12:10 AM").0, "2024-03-30T23:10:00Z");
}

#[test]
fn the_order_of_day_and_month_is_never_guessed() {
    assert_eq!(read("01/02/2024", "UTC", None), Err(Fault::Ambiguous));
    assert_eq!(read("02/02/2024", "UTC", None).unwrap().1, "2024-02-02");
    assert_eq!(read("01/02/2024", "UTC", Some(DateOrder::DayFirst)).unwrap().1, "2024-02-01");
    assert_eq!(read("01/02/2024", "UTC", Some(DateOrder::MonthFirst)).unwrap().1, "2024-01-02");
    assert!(matches!(read("13/02/2024", "UTC", Some(DateOrder::MonthFirst)), Err(Fault::Invalid(_))));

    let mut clock = Clock::new(&TimeZone::UTC, None);
    clock.read(b"13/02/2024").unwrap();
    assert_eq!(clock.read(b"01/02/2024").unwrap().day.to_string(), "2024-02-01");
    assert_eq!(clock.read(b"02/13/2024"), Err(Fault::Contradictory));
}

#[test]
fn what_is_no_time_is_refused() {
    for text in [
        "",
        "Total",
        "24-03-13",
        "eBay",
        "0",
        "2024",
        "12345",
        "1.71E+09",
        "2024-02-30",
        "2024-03",
        "31/31/2024",
        "2024-03-31T25:00:00Z",
        "2024-03-31 14:05:00 IST",
        "2024-03-31 14:05 PM",
        "2024-03-31 14:05:00 +0200 7",
        "1970-01-01T00:00:00Z",
        "0001-01-01T00:00:00Z",
        "9999-12-31",
        "14:05:00",
        "2024-03-31 14:05:99",
        "Marketing 3 2024",
    ] {
        assert!(matches!(read(text, "UTC", None), Err(Fault::Invalid(_))), "{text}");
    }
}

#[test]
fn what_jiff_prints_is_read_back_and_no_damage_to_it_panics() {
    let formats = ["%FT%T%.f%:z", "%F %T%.6f %z", "%Y/%m/%d %T%.f %:z", "%a, %d %b %Y %I:%M:%S%.f %p %z"];
    let mut random = fastrand::Rng::with_seed(2);
    let mut clock = Clock::new(&TimeZone::UTC, None);
    for _ in 0..10_000 {
        let micros = random.i64(200_000_000 * MICROS_A_SECOND..7_000_000_000 * MICROS_A_SECOND);
        let zone = TimeZone::fixed(Offset::from_seconds(random.i32(-48..=56) * 900).unwrap());
        let zoned = Timestamp::from_microsecond(micros).unwrap().to_zoned(zone);
        let text = match random.choice(formats) {
            Some(format) if random.u8(..5) > 0 => zoned.strftime(format).to_string(),
            _ => format!("{}.{:06}", micros / MICROS_A_SECOND, micros % MICROS_A_SECOND),
        };
        let day = Day::from(zoned.with_time_zone(TimeZone::UTC).date());
        assert_eq!(clock.read(text.as_bytes()), Ok(Moment { micros, day }), "{text}");

        let mut damaged: Vec<char> = text.chars().collect();
        let at = random.usize(..damaged.len());
        damaged.splice(at..random.usize(at..=damaged.len()), random.choice(['9', ':', 'T', 'e', 'é', '-', ' ', '.']));
        if let Ok(moment) = clock.read(String::from_iter(damaged).as_bytes()) {
            assert!(PLAUSIBLE_DAYS.contains(&moment.day));
        }
    }
}
