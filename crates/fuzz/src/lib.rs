//! Internal to mantic: damaged text for the tests of its parsers.

use fastrand::Rng;

const ROUNDS: u64 = 2_000;

/// What parsers trip over, whatever their language.
const PIECES: [&str; 22] = [
    "\"",
    "'",
    "`",
    "\\",
    "(",
    ")",
    "{",
    "}",
    "[",
    "<",
    ">",
    "&",
    "%",
    "\n",
    "\r",
    " ",
    "\0",
    "\u{1b}",
    "é",
    "𝄞",
    "-1",
    "99999999999999999999999",
];

/// Runs `check` on each sample, and on seeded variations of them. A panic names its input.
/// `MANTIC_FUZZ_ROUNDS` and `MANTIC_TEST_SEED` make it a longer or another search.
pub fn each_variation(samples: &[&str], mut check: impl FnMut(&str)) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect("it is a number"));
    let mut random = Rng::with_seed(setting("MANTIC_TEST_SEED", 1));
    let damaged = (0..setting("MANTIC_FUZZ_ROUNDS", ROUNDS)).map(|_| damaged(samples, &mut random));
    for text in samples.iter().map(|&sample| sample.to_owned()).chain(damaged) {
        let trial = std::panic::AssertUnwindSafe(|| check(&text));
        assert!(std::panic::catch_unwind(trial).is_ok(), "it failed on {text:?}");
    }
}

fn damaged(samples: &[&str], random: &mut Rng) -> String {
    let sample = |random: &mut Rng| samples[random.usize(..samples.len())].chars().collect::<Vec<_>>();
    let stretch = |length: usize, random: &mut Rng| {
        let start = random.usize(..=length);
        start..length.min(start + random.usize(..12))
    };
    let mut text = sample(random);
    for _ in 0..random.usize(1..4) {
        let place = stretch(text.len(), random);
        match random.u8(..8) {
            0 => text.truncate(place.start),
            1 => drop(text.drain(place)),
            2 => drop(text.splice(place.clone(), text[place].repeat(random.usize(2..40)))),
            3 | 4 => {
                let other = sample(random);
                text.splice(place, other[stretch(other.len(), random)].iter().copied());
            }
            _ => drop(text.splice(place.start..place.start, PIECES[random.usize(..PIECES.len())].chars())),
        }
    }
    String::from_iter(text)
}
