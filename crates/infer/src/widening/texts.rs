//! Widens a text to a pattern: first each character to a class, then each run to more of it, then each gap to anything.

use super::{Ask, MOST_ROUNDS, Values};
use crate::pattern::{Part, Pattern, SURROGATES, Set};
use fastrand::Rng;
use spec::{Expr, Literal};

const LONGEST_TEXT: usize = 60;
const MOST_PATTERNS: usize = 3;
/// In characters, for all together.
const LONGEST_PATTERNS: usize = 70;

/// Enough to tell the classes apart. Samples of the whole pattern then find what these let through.
const STAND_INS: &str = "07dqDQ \t-\"\u{e9}";
const FILLERS: [&str; 5] = ["q", "7", " ", "\"}<%\\", "-Q.\u{e9}\n"];
const EXTRA_LENGTHS: [usize; 5] = [1, 2, 7, 40, 300];

const SAMPLES: usize = 60;
const ROUNDS_TO_SURVIVE: usize = 2;
const BLAMED_PER_ROUND: usize = 4;
const FEWEST_AGREEING: usize = 40;
/// Of the texts that miss a mostly fixed pattern by one character, the share that may differ too.
const MOST_NEAR: f64 = 0.12;

type Text = Vec<u16>;

/// A run of the witness's text, or the place between two, with what may stand there.
struct Slot {
    own: Text,
    /// Characters with which the difference was gone.
    refused: Vec<u16>,
    /// How many more characters it may have.
    extra: usize,
}

impl Slot {
    fn gap() -> Slot {
        Slot { own: Vec::new(), refused: Vec::new(), extra: 0 }
    }

    fn set(&self) -> Set {
        if self.own.is_empty() { Set::ANY } else { Set::widest(&self.own, &self.refused) }
    }

    fn parts(&self) -> Vec<Part> {
        let (set, least) = (self.set(), self.own.len());
        match set {
            _ if least == 0 && self.extra == 0 => Vec::new(),
            Set::Unit(_) if !self.own.iter().all(|unit| set.has(*unit)) => {
                self.own.iter().map(|unit| Part::one(Set::Unit(*unit))).collect()
            }
            _ => vec![Part { set, least, most: least.saturating_add(self.extra) }],
        }
    }

    fn sample(&self, random: &mut Rng) -> Text {
        let mut text = Text::new();
        for Part { set, least, most } in self.parts() {
            let extra = if random.u8(..12) == 0 { random.usize(..40) } else { random.usize(..4) };
            text.extend((0..most.min(least + extra)).map(|_| set.sample(random)));
        }
        text
    }

    /// So that it no longer allows `text`.
    fn narrow(&mut self, text: &[u16], refused: Vec<u16>) {
        match refused.is_empty() {
            _ if self.own.is_empty() => self.extra = 0,
            true if text.len() > self.own.len() => self.extra = 0,
            true => self.refused.extend(text.iter().filter(|unit| !self.own.contains(unit))),
            false => self.refused.extend(refused),
        }
        if self.parts().len() > 1 {
            self.extra = 0;
        }
    }
}

struct Widening<'a, E> {
    slots: Vec<Slot>,
    of_code: Vec<Text>,
    ask: Ask<'a, E>,
}

/// With whether it is necessary.
pub fn condition<E>(
    variable: &Expr,
    start: &[u16],
    values: &Values,
    random: &mut Rng,
    ask: Ask<E>,
) -> Result<Option<(Expr, bool)>, E> {
    let texts = |all: &[Literal]| Vec::from_iter(all.iter().filter_map(|it| it.value().text().map(<[u16]>::to_vec)));
    let [of_witnesses, found, others] = [&values.of_witnesses, &values.found, &values.others].map(|it| texts(it));
    let mut widening = Widening { slots: Vec::new(), of_code: texts(&values.of_code), ask };
    let Some((first, mut refuting)) = widening.of(start, &others, random)? else { return Ok(None) };
    let mut patterns = vec![first];
    let is_outside = |patterns: &[Pattern], text: &[u16]| !patterns.iter().any(|it| it.matches(text));
    let mut starts = widening
        .differing(of_witnesses.iter().cloned().chain(found).filter(|it| is_outside(&patterns, it)).collect())?
        .0;
    starts.sort_by_key(|it| (!of_witnesses.contains(it), it.len()));
    let (mut tries, mut telling) = (1, patterns.clone());
    for start in &starts {
        if tries < MOST_PATTERNS && is_outside(&patterns, start) {
            tries += 1;
            let is_of_other_kind = of_witnesses.contains(start) || telling.iter().all(Pattern::is_fixed);
            let start = widening.shortened(start.clone())?;
            let room = LONGEST_PATTERNS.saturating_sub(patterns.iter().map(|it| it.written().len()).sum());
            let further = widening.of(&start, &others, random)?.filter(|_| is_outside(&patterns, &start));
            if let Some((pattern, near)) = further.filter(|(it, _)| it.written().len() <= room) {
                telling.extend((is_of_other_kind && !pattern.is_fixed()).then(|| pattern.clone()));
                patterns.push(pattern);
                refuting.extend(near);
            }
        }
    }
    let (differing, agreeing) =
        widening.differing(others.into_iter().filter(|it| is_outside(&patterns, it)).collect())?;
    let is_whole = !refuting.iter().chain(&starts).chain(&differing).any(|it| is_outside(&patterns, it));
    let is_necessary = is_whole && (agreeing >= FEWEST_AGREEING || patterns[0].parts() == [Part::ANYTHING]);
    // Variants of one difference are worth naming only where they complete the list.
    let shown = if is_necessary { patterns } else { telling };
    let is_news = !shown.iter().all(Pattern::is_fixed) && shown[0].written().len() <= LONGEST_PATTERNS;
    Ok(is_news.then(|| (Expr::any(shown.iter().map(|it| it.test(variable))), is_necessary)))
}

fn signs() -> impl Iterator<Item = u16> {
    (0..0x80).filter(u8::is_ascii_punctuation).chain([b'\n']).map(u16::from)
}

fn near_miss(mut text: Text, random: &mut Rng) -> Text {
    let (at, unit) = (random.usize(..=text.len()), Set::ANY.sample(random));
    let replaced = at..(at + random.usize(..2)).min(text.len());
    text.splice(replaced, random.bool().then_some(unit));
    text
}

impl<E> Widening<'_, E> {
    /// A pattern that `start` matches, with the texts just outside it that differ too. `None` if it is mostly fixed and
    /// those are many, since it is then a chance part of the difference.
    fn of(&mut self, start: &[u16], others: &[Text], random: &mut Rng) -> Result<Option<(Pattern, Vec<Text>)>, E> {
        if start.len() > LONGEST_TEXT || start.iter().any(|unit| SURROGATES.contains(unit)) {
            return Ok(None);
        }
        self.slots = start.iter().map(|&unit| Slot { own: vec![unit], ..Slot::gap() }).collect();
        self.find_classes()?;
        self.find_lengths()?;
        self.find_gaps()?;
        if !self.survives(others, random)? {
            return Ok(None);
        }
        let pattern = self.pattern();
        let near = (0..2 * SAMPLES).map(|_| near_miss(self.sample(random).concat(), random));
        let (differing, agreeing) = self.differing(near.filter(|it| !pattern.matches(it)).collect())?;
        let open =
            pattern.parts().iter().filter(|it| !matches!(it.set, Set::Unit(_))).map(|it| it.most.min(start.len()));
        let is_mostly_fixed = 3 * open.sum::<usize>() < start.len();
        let is_loose = differing.len() as f64 > MOST_NEAR * (differing.len() + agreeing) as f64;
        Ok((!is_mostly_fixed || !is_loose).then_some((pattern, differing)))
    }

    /// Those that differ, and how many agree.
    fn differing(&mut self, texts: Vec<Text>) -> Result<(Vec<Text>, usize), E> {
        let answers = self.ask(&texts)?;
        let agreeing = answers.iter().filter(|it| **it == Some(false)).count();
        Ok((
            texts.into_iter().zip(answers).filter(|(_, it)| *it == Some(true)).map(|(text, _)| text).collect(),
            agreeing,
        ))
    }

    /// Without the characters that its difference does not need.
    fn shortened(&mut self, mut text: Text) -> Result<Text, E> {
        for at in (0..text.len().min(LONGEST_TEXT)).rev() {
            let shorter = [&text[..at], &text[at + 1..]].concat();
            if self.ask(std::slice::from_ref(&shorter))?[0] == Some(true) {
                text = shorter;
            }
        }
        Ok(text)
    }

    fn ask(&mut self, texts: &[Text]) -> Result<Vec<Option<bool>>, E> {
        (self.ask)(&Vec::from_iter(texts.iter().map(|text| Literal::String(text[..].into()))))
    }

    /// For each text, whether the witness still differs with it in that slot.
    fn ask_with(&mut self, at: usize, texts: &[Text]) -> Result<Vec<Option<bool>>, E> {
        let own = |slots: &[Slot]| Text::from_iter(slots.iter().flat_map(|slot| slot.own.iter().copied()));
        let (before, after) = (own(&self.slots[..at]), own(&self.slots[at + 1..]));
        self.ask(&Vec::from_iter(texts.iter().map(|text| [&before[..], text, &after].concat())))
    }

    fn differs_with(&mut self, at: usize, texts: &[Text]) -> Result<Vec<bool>, E> {
        Ok(self.ask_with(at, texts)?.into_iter().map(|differs| differs == Some(true)).collect())
    }

    /// Those with which the difference is gone, when they stand for one character of the slot.
    fn refused_among(&mut self, at: usize, units: &[u16], place: impl Fn(usize) -> usize) -> Result<Vec<u16>, E> {
        let with = |(nth, &unit): (usize, &u16)| {
            let mut text = self.slots[at].own.clone();
            let place = place(nth).min(text.len() - 1);
            text[place] = unit;
            text
        };
        let answers = self.differs_with(at, &Vec::from_iter(units.iter().enumerate().map(with)))?;
        Ok(units.iter().zip(answers).filter(|(_, differs)| !differs).map(|(unit, _)| *unit).collect())
    }

    fn pattern(&self) -> Pattern {
        Pattern::of(self.slots.iter().flat_map(Slot::parts))
    }

    fn sample(&self, random: &mut Rng) -> Vec<Text> {
        self.slots.iter().map(|slot| slot.sample(random)).collect()
    }

    /// Neighbours that may be letters or digits become one slot, or the pattern would list a class for each.
    fn find_classes(&mut self) -> Result<(), E> {
        let stand_ins = Text::from_iter(STAND_INS.encode_utf16());
        for at in 0..self.slots.len() {
            let own = self.slots[at].own[0];
            // A class that has no other stand-in needs one.
            let units = [&stand_ins[..], &[own ^ 1]].concat();
            self.slots[at].refused = self.refused_among(at, &units, |_| 0)?;
            // Code gives single signs a meaning, so one does not stand for the others.
            if signs().any(|sign| sign != own && self.slots[at].set().has(sign)) {
                let refused = self.refused_among(at, &Text::from_iter(signs()), |_| 0)?;
                self.slots[at].refused.extend(refused);
            }
        }
        let mut runs: Vec<Slot> = Vec::new();
        for slot in std::mem::take(&mut self.slots) {
            let joined = |last: &Slot| Slot {
                own: [&last.own[..], &slot.own].concat(),
                refused: [&last.refused[..], &slot.refused].concat(),
                extra: 0,
            };
            let is_alike = |last: &&mut Slot| {
                let is_word = |it: &Slot| it.set() != Set::ANY && matches!(it.set(), Set::Class(_));
                last.set() == slot.set() || (is_word(last) && is_word(&slot) && is_word(&joined(last)))
            };
            match runs.last_mut().filter(is_alike) {
                Some(last) => *last = joined(last),
                None => runs.push(slot),
            }
        }
        self.slots = runs;
        Ok(())
    }

    fn find_lengths(&mut self) -> Result<(), E> {
        for at in 0..self.slots.len() {
            let own = self.slots[at].own.clone();
            let longer = |extra: usize| [&own[..], &vec![own[own.len() - 1]; extra]].concat();
            let (mut allowed, mut refused) = (0, Part::UNLIMITED);
            for extra in EXTRA_LENGTHS {
                // The longest may take more steps than a call gets.
                if !self.ask_with(at, &[longer(extra)])?[0].unwrap_or(EXTRA_LENGTHS.ends_with(&[extra])) {
                    refused = extra;
                    break;
                }
                allowed = extra;
            }
            while refused != Part::UNLIMITED && refused - allowed > 1 {
                let middle = allowed.midpoint(refused);
                *(if self.differs_with(at, &[longer(middle)])?[0] { &mut allowed } else { &mut refused }) = middle;
            }
            self.slots[at].extra = if refused == Part::UNLIMITED { refused } else { allowed };
        }
        Ok(())
    }

    fn find_gaps(&mut self) -> Result<(), E> {
        let runs = std::mem::take(&mut self.slots);
        self.slots = runs.into_iter().flat_map(|run| [Slot::gap(), run]).chain([Slot::gap()]).collect();
        let [first, others @ ..] = FILLERS.map(|it| Text::from_iter(it.encode_utf16()));
        let others = Vec::from_iter(others.into_iter().chain(signs().map(|sign| vec![sign])));
        for at in (0..self.slots.len()).step_by(2) {
            if self.differs_with(at, std::slice::from_ref(&first))?[0]
                && !self.differs_with(at, &others)?.contains(&false)
            {
                self.slots[at].extra = Part::UNLIMITED;
            }
        }
        Ok(())
    }

    /// The witness with one of those in a slot that allows it.
    fn with_texts_of_code(&self) -> Vec<Vec<Text>> {
        let own = Vec::from_iter(self.slots.iter().map(|slot| slot.own.clone()));
        let allowed = Vec::from_iter(self.slots.iter().map(|slot| Pattern::of(slot.parts())));
        let places = self.of_code.iter().flat_map(|text| (0..own.len()).map(move |at| (at, text)));
        let fitting = places.filter(|(at, text)| **text != own[*at] && allowed[*at].matches(text));
        fitting.map(|(at, text)| [&own[..at], std::slice::from_ref(text), &own[at + 1..]].concat()).collect()
    }

    /// Tries samples of the whole pattern, and narrows it for those that do not differ.
    fn survives(&mut self, others: &[Text], random: &mut Rng) -> Result<bool, E> {
        let (mut survived, mut refuting) = (0, Vec::<Text>::new());
        for _ in 0..MOST_ROUNDS {
            if self.pattern().is_fixed() {
                return Ok(true);
            }
            let mut samples = Vec::from_iter((0..SAMPLES).map(|_| self.sample(random)));
            // Random characters seldom spell what the code looks for, so each gap also gets texts that were found for it.
            let open = Vec::from_iter((0..self.slots.len()).filter(|at| self.slots[*at].parts() == [Part::ANYTHING]));
            for sample in samples.iter_mut().step_by(2) {
                if let Some((at, text)) = random.choice(&open).zip(random.choice(others)) {
                    sample[*at].clone_from(text);
                }
            }
            if survived == 0 {
                samples.extend(self.with_texts_of_code().into_iter().take(SAMPLES));
            }
            let answers = self.ask(&Vec::from_iter(samples.iter().map(|it| it.concat())))?;
            if answers.iter().flatten().count() < SAMPLES / 2 {
                break;
            }
            let mut failed = Vec::from_iter(samples.into_iter().zip(answers).filter(|(_, it)| *it == Some(false)));
            survived = if failed.is_empty() { survived + 1 } else { 0 };
            if survived == ROUNDS_TO_SURVIVE {
                return Ok(!refuting.iter().any(|text| self.pattern().matches(text)));
            }
            refuting.extend(failed.iter().map(|(sample, _)| sample.concat()));
            failed.truncate(BLAMED_PER_ROUND);
            failed.into_iter().try_for_each(|(sample, _)| self.blame(sample))?;
        }
        Ok(false)
    }

    /// Gives the slots of a sample their own texts back, one by one, and narrows the one with which the difference returns.
    fn blame(&mut self, mut sample: Vec<Text>) -> Result<(), E> {
        let whole = sample.concat();
        if !self.pattern().matches(&whole) {
            return Ok(());
        }
        // A gap is the least to lose.
        let mut order = Vec::from_iter((0..sample.len()).filter(|at| sample[*at] != self.slots[*at].own));
        order.sort_by_key(|at| !self.slots[*at].own.is_empty());
        for at in order {
            let text = std::mem::replace(&mut sample[at], self.slots[at].own.clone());
            if self.ask(&[sample.concat()])?[0] == Some(true) {
                let is_gap = self.slots[at].own.is_empty();
                let refused = if is_gap { Vec::new() } else { self.refused_among(at, &text, |nth| nth)? };
                self.slots[at].narrow(&text, refused);
                // An open gap beside it may take in what the slot has lost.
                for beside in [at + 1, at.saturating_sub(1)] {
                    if self.pattern().matches(&whole) {
                        self.slots.get_mut(beside).into_iter().for_each(|slot| slot.extra = 0);
                    }
                }
                break;
            }
        }
        Ok(())
    }
}
