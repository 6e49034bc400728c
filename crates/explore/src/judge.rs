//! The second JVM, which is an ordinary one. Nothing is reported as changed until it has replayed there.

use crate::input::{Catalog, Scenario, Style, View, arguments_source, witness_source};
use crate::search::{Finding, GENEROUS_STEP_LIMIT};
use jvm::{Difference, Observation, Place, Replay, Stop, Worker};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::thread;

pub struct Judge {
    worker: Arc<Mutex<Worker>>,
    warming: Once,
}

/// A difference as Java, with what the search says that it gives.
#[derive(Clone, PartialEq)]
pub struct Claim {
    /// The plain form first, then the one that javac cannot misread.
    sources: [String; 2],
    short: String,
    arguments: String,
    expected: [Observation; 2],
    gives_text: bool,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "most rulings are confirmations")]
pub enum Ruling {
    Confirmed(report::Witness),
    /// Another run gave something else.
    Unsteady,
    Stopped(Stop),
    /// No Java was found that shows the difference, for this reason.
    Unwritable(String),
}

impl Claim {
    pub fn of(catalog: &Catalog, finding: &Finding) -> Claim {
        Claim::showing(catalog, &finding.input, &finding.difference)
    }

    pub fn showing(catalog: &Catalog, input: &Scenario, difference: &Difference) -> Claim {
        let is_void = difference.place == Place::Root(0) && catalog.root_type(input, 0).is_none();
        let observations = &difference.observations;
        let as_null_test = observations.contains(&Observation::Unprintable)
            || (observations.contains(&Observation::Null) && observations.contains(&Observation::Value("null".into())));
        let view = View { place: difference.place, after_throw: difference.after_throw, as_null_test };
        let expected = observations.clone().map(|observation| match observation {
            Observation::Throws(_) => observation,
            _ if is_void => Observation::Value(View::RETURNED.into()),
            _ if as_null_test => Observation::Value((observation != Observation::Null).to_string()),
            Observation::Null => Observation::Value("null".into()),
            _ => observation,
        });
        let shown_type = match difference.place {
            Place::Root(root) => catalog.root_type(input, root),
            Place::FollowUp(at) => {
                input.follow_ups[usize::from(at)].links.last().and_then(|it| catalog.op(it.call.op).result)
            }
            Place::ResultClass | Place::ResultIsRoot(_) => None,
        };
        let is_text = |name: &java::Name| catalog.api.is_subclass(name, "java.lang.CharSequence");
        Claim {
            sources: [Style::Plain, Style::Cast].map(|style| witness_source(catalog, input, view, style)),
            short: witness_source(catalog, input, view, Style::Short),
            arguments: arguments_source(catalog, input),
            expected,
            gives_text: !as_null_test
                && !observations.contains(&Observation::Null)
                && shown_type.is_some_and(|ty| catalog.ty(ty).class_name().is_some_and(is_text)),
        }
    }

    pub fn short(&self) -> &str {
        &self.short
    }

    /// For a mutant, which exists only in the worker that saw the difference.
    pub fn unreplayed(self) -> report::Witness {
        let ([java, _], [old, new]) =
            (self.sources, self.expected.map(|observation| outcome(&observation, self.gives_text)));
        report::Witness { java, short: self.short, old, new, ..Default::default() }
    }

    fn ruling(&self, form: usize, replays: &[Replay; 2]) -> Ruling {
        for replay in replays {
            match replay {
                Replay::DoesNotCompile(error) => {
                    return Ruling::Unwritable(error.lines().next().unwrap_or_default().into());
                }
                Replay::Gave(Observation::Stopped(stop)) => return Ruling::Stopped(*stop),
                Replay::Lost => return Ruling::Stopped(Stop::Steps),
                Replay::Gave(_) | Replay::Unsteady => {}
            }
        }
        if *replays != self.expected.clone().map(Replay::Gave) {
            return Ruling::Unsteady;
        }
        let [old, new] = self.expected.each_ref().map(|observation| outcome(observation, self.gives_text));
        if old.to_string() == new.to_string() {
            return Ruling::Unwritable("both results print alike".into());
        }
        let short = if form == 0 { &self.short } else { &self.sources[form] };
        let (java, arguments) = (self.sources[form].clone(), Some(self.arguments.clone()));
        Ruling::Confirmed(report::Witness { java, short: short.clone(), old, new, arguments, ..Default::default() })
    }
}

/// For a call that was stopped on one side, which cannot be replayed.
pub fn stopped_witness(catalog: &Catalog, input: &Scenario, observations: &[Observation; 2]) -> report::Witness {
    let [java, short] = [Style::Plain, Style::Short].map(|style| witness_source(catalog, input, View::RESULT, style));
    let [old, new] = observations.each_ref().map(|observation| outcome(observation, false));
    report::Witness { java, short, old, new, ..Default::default() }
}

pub fn outcome(observation: &Observation, is_text: bool) -> report::Outcome {
    match observation {
        Observation::Value(text) if is_text => report::Outcome::Text(text.clone()),
        Observation::Value(text) => report::Outcome::Value(text.clone()),
        Observation::Null => report::Outcome::Value("null".into()),
        Observation::Unprintable | Observation::Misfit(_) => report::Outcome::Value(View::RETURNED.into()),
        Observation::Throws(class) => report::Outcome::Throws(class.clone()),
        Observation::Stopped(stop) => report::Outcome::Stopped(crate::reasons::described(*stop)),
    }
}

impl Judge {
    pub fn new(worker: Worker) -> Judge {
        Judge { worker: Arc::new(Mutex::new(worker)), warming: Once::new() }
    }

    fn worker(&self) -> MutexGuard<'_, Worker> {
        self.worker.lock().expect("no holder panics")
    }

    /// Lends its worker, with freshly loaded classes.
    pub fn with_worker<R>(&self, work: impl FnOnce(&mut Worker) -> R) -> R {
        let mut worker = self.worker();
        worker.reload();
        work(&mut worker)
    }

    /// Loads javac while the search goes on. An error here shows again at the first real request.
    pub fn warm_up(&self) {
        self.warming.call_once(|| {
            let worker = self.worker.clone();
            thread::spawn(move || worker.lock().map(|mut worker| worker.replay(&["0".into()], 1).is_ok()).is_ok());
        });
    }

    pub fn rule(&self, claims: &[Claim]) -> Result<Vec<Ruling>, jvm::Error> {
        let mut rulings = vec![Ruling::Unsteady; claims.len()];
        for form in 0..2 {
            let is_open = |&at: &usize| matches!(rulings[at], Ruling::Unsteady | Ruling::Unwritable(_));
            let open: Vec<_> = (0..claims.len()).filter(is_open).collect();
            let mut sources: Vec<_> = open.iter().map(|&at| claims[at].sources[form].clone()).collect();
            sources.sort();
            sources.dedup();
            if sources.is_empty() {
                break;
            }
            let replays = self.worker().replay(&sources, GENEROUS_STEP_LIMIT)?;
            for at in open {
                let replayed = sources.binary_search(&claims[at].sources[form]).expect("it was sent");
                let ruling = claims[at].ruling(form, &replays[replayed]);
                if form == 0 || !matches!(ruling, Ruling::Unwritable(_)) {
                    rulings[at] = ruling;
                }
            }
        }
        Ok(rulings)
    }

    /// For each input, whether one version answers it differently from run to run.
    pub fn find_unsteady(
        &self,
        catalog: &Catalog,
        inputs: &[&Scenario],
        step_limit: u64,
    ) -> Result<Vec<bool>, jvm::Error> {
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        self.with_worker(|it| it.find_unsteady(catalog.symbols(), &catalog.encode(inputs.iter().copied()), step_limit))
    }
}
