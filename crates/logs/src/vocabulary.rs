//! Numbers the distinct steps and flows of a log, so that each is kept only once.

use crate::dictionary::{Dictionary, MOST_VALUES, Symbol};
use crate::mapping::{Mapping, Role};
use crate::row::{Refusal, Row};
use flows::{Flow, Input, Step};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use twox_hash::XxHash3_64;
use wildmatch::WildMatch;

const ODD_MULTIPLIER: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;

pub struct Vocabulary {
    /// One for each column of a step. Those columns begin at `first_column`.
    dictionaries: Vec<Dictionary>,
    first_column: usize,
    is_event_log: bool,
    /// The symbols of the current row.
    symbols: Vec<Symbol>,
    /// By a hash of the symbols that is too wide to collide, and quicker to compare than they are.
    step_numbers: FxHashMap<u128, u32>,
    steps: Vec<Step>,
    /// The numbers of the steps whose actions are the events that followed them.
    folded_numbers: FxHashMap<Step, u32>,
    step_hashes: Vec<u64>,
    sequence_numbers: FxHashMap<Box<[u32]>, u32>,
    /// What the user should know of the row at hand. Whoever knows where that row is takes them.
    pub gaps: Vec<String>,
}

impl Vocabulary {
    pub fn new(mapping: &Mapping) -> Vocabulary {
        let columns = &mapping.columns[mapping.step.clone()];
        Vocabulary {
            dictionaries: columns.iter().map(|column| Dictionary::new(column, mapping.separator.clone())).collect(),
            first_column: mapping.step.start,
            is_event_log: mapping.case.is_some(),
            symbols: vec![0; columns.len()],
            step_numbers: FxHashMap::default(),
            steps: Vec::new(),
            folded_numbers: FxHashMap::default(),
            step_hashes: Vec::new(),
            sequence_numbers: FxHashMap::default(),
            gaps: Vec::new(),
        }
    }

    /// The number of the row's step. Unless it is an event log, that is the number of its flow too.
    #[inline]
    pub fn step(&mut self, row: &mut impl Row) -> Result<u32, Refusal> {
        let mut key = 0_u128;
        for (place, (dictionary, symbol)) in self.dictionaries.iter_mut().zip(&mut self.symbols).enumerate() {
            *symbol = match row.symbol(self.first_column + place, dictionary) {
                Some(symbol) => symbol,
                // Each kind of event has fields of its own.
                None if self.is_event_log => dictionary.symbol(b""),
                // Writers of JSON leave out empty lists.
                None if dictionary.column.role.is_set() => {
                    dictionary.note_gap("missing", &mut self.gaps);
                    dictionary.symbol(b"")
                }
                None => return Err(Refusal::Row(format!("`{}` is missing", dictionary.column.name))),
            };
            key = key.wrapping_mul(ODD_MULTIPLIER).wrapping_add((*symbol).into());
        }
        match self.step_numbers.get(&key) {
            Some(&number) => Ok(number),
            None => self.learn_step(key),
        }
    }

    #[cold]
    fn learn_step(&mut self, key: u128) -> Result<u32, Refusal> {
        let mut step = Step { event: None, inputs: BTreeMap::new(), actions: BTreeSet::new() };
        for (Dictionary { column, meanings, .. }, &symbol) in self.dictionaries.iter().zip(&self.symbols) {
            if meanings.len() > MOST_VALUES {
                return Err(Refusal::Log(format!(
                    "`{}` has more than {MOST_VALUES} different values, so it holds ids or free text. \
                     Under [flows.log], map only columns that hold categories.",
                    column.name
                )));
            }
            let input = meanings[symbol as usize].clone();
            match (&column.role, input.map_err(|fault| Refusal::Row(format!("`{}` {fault}", column.name)))?) {
                (Role::Text(name) | Role::Set(name), input) => drop(step.inputs.insert(name.clone(), input)),
                (_, Input::Text(event)) => step.event = Some(event),
                (_, Input::Set(actions)) => step.actions = actions,
            }
        }
        for (dictionary, &symbol) in self.dictionaries.iter_mut().zip(&self.symbols) {
            if !self.is_event_log && dictionary.meanings[symbol as usize] == Ok(Input::Text(String::new())) {
                dictionary.note_gap("empty", &mut self.gaps);
            }
        }
        let number = self.push(step);
        self.step_numbers.insert(key, number);
        Ok(number)
    }

    fn push(&mut self, step: Step) -> u32 {
        self.step_hashes.push(XxHash3_64::oneshot(&serde_json::to_vec(&step).expect("a step is valid JSON")));
        self.steps.push(step);
        self.steps.len() as u32 - 1
    }

    /// Makes the events that match into actions of the step before. Those before the first step are dropped.
    pub fn fold_actions(&mut self, steps: &mut Vec<u32>, patterns: &[WildMatch]) {
        let event = |step: u32| self.steps[step as usize].event.as_deref().unwrap_or_default();
        let is_action = |step: u32| patterns.iter().any(|pattern| pattern.matches(event(step)));
        let fold = |group: &[u32]| {
            let (mut step, mut times) = (self.steps[group[0] as usize].clone(), BTreeMap::<&str, u64>::new());
            group[1..].iter().for_each(|&action| *times.entry(event(action)).or_default() += 1);
            step.actions.extend(times.into_iter().map(|(action, times)| flows::repeated(action, times)));
            step
        };
        let groups = steps.chunk_by(|_, &next| is_action(next)).filter(|group| !is_action(group[0]));
        let folded: Vec<Step> = groups.map(fold).collect();
        steps.clear();
        for step in folded {
            let number = self.folded_numbers.get(&step).copied().unwrap_or_else(|| self.push(step.clone()));
            self.folded_numbers.insert(step, number);
            steps.push(number);
        }
    }

    /// Unlike its number, this is the same in every log.
    pub fn step_hash(&self, step: u32) -> u64 {
        self.step_hashes[step as usize]
    }

    /// The number of a flow of an event log.
    pub fn sequence(&mut self, steps: &[u32]) -> u32 {
        let next = self.sequence_numbers.len() as u32;
        self.sequence_numbers.get(steps).copied().unwrap_or_else(|| {
            self.sequence_numbers.insert(steps.into(), next);
            next
        })
    }

    /// Each at the place of its number.
    pub fn flows(&self) -> Vec<Flow> {
        if !self.is_event_log {
            return self.steps.iter().map(|step| Flow { steps: vec![step.clone()] }).collect();
        }
        let mut sequences: Vec<_> = self.sequence_numbers.iter().collect();
        sequences.sort_unstable_by_key(|&(_, number)| number);
        let flow =
            |steps: &[u32]| Flow { steps: steps.iter().map(|&step| self.steps[step as usize].clone()).collect() };
        sequences.into_iter().map(|(steps, _)| flow(steps)).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.dictionaries.iter().flat_map(Dictionary::warnings).collect()
    }
}
