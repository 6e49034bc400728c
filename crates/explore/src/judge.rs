//! The second JVM, which is an ordinary one. Nothing is reported as changed until it has replayed there.

use crate::input::{Catalog, Scenario, Style, View, arguments_source, is_exact, mockito_for, shown_type, witness};
use crate::search::{Finding, GENEROUS_STEP_LIMIT};
use jvm::{ByVersion, Difference, Observation, Replay, Stop, Worker};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::thread;

pub struct Judge {
    worker: Arc<Mutex<Worker>>,
    warming: Once,
}

/// A difference as Java, with what the search says that it gives.
#[derive(Clone)]
pub struct Claim {
    id: ClaimId,
    /// All but its outcomes.
    witness: model::Witness,
    /// The same Java in a form that javac cannot misread.
    cast: String,
    expected: [Observation; 2],
    /// Otherwise the search does not know what the Java gives, and any steady difference will do.
    is_exact: bool,
    gives_text: bool,
    clock_millis: Option<i64>,
    /// It needs a setting that no witness can choose.
    is_out_of_reach: bool,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "most rulings are confirmations")]
pub enum Ruling {
    Confirmed(model::Witness),
    /// Another run gave something else.
    Unsteady,
    Stopped(Stop),
    /// No Java was found that shows the difference, for this reason.
    Unwritable(String),
}

/// The judge's answers, each found by its claim.
#[derive(Default)]
pub struct Rulings(FxHashMap<ClaimId, Ruling>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ClaimId(u64);

impl ClaimId {
    fn next() -> ClaimId {
        static CLAIMS_MADE: AtomicU64 = AtomicU64::new(0);
        ClaimId(CLAIMS_MADE.fetch_add(1, Ordering::Relaxed))
    }
}

impl Rulings {
    pub fn on(&self, claim: &Claim) -> &Ruling {
        &self.0[&claim.id]
    }

    pub fn witness(&self, claim: &Claim) -> Option<model::Witness> {
        if let Ruling::Confirmed(witness) = self.on(claim) { Some(witness.clone()) } else { None }
    }
}

impl Claim {
    pub fn of(catalog: &Catalog, finding: &Finding) -> Claim {
        Claim::showing(catalog, &finding.input, &finding.difference)
    }

    pub fn showing(catalog: &Catalog, input: &Scenario, difference: &Difference) -> Claim {
        let shown_type = shown_type(catalog, input, difference);
        let is_plain = difference.observer == "value" && difference.details.is_empty();
        let observations = &difference.observations;
        let as_null_test = observations.contains(&Observation::Unprintable)
            || (observations.contains(&Observation::Null) && observations.contains(&Observation::Value("null".into())));
        let is_void = is_plain && shown_type.is_none();
        let view = View { difference: Some(difference), as_null_test };
        let expected = observations.clone().map(|observation| match observation {
            Observation::Throws(_) => observation,
            _ if is_void => Observation::Value(View::RETURNED.into()),
            _ if as_null_test => Observation::Value((observation != Observation::Null).to_string()),
            Observation::Null => Observation::Value("null".into()),
            _ => observation,
        });
        let is_text = |name: &java::Name| catalog.api.is_subclass(name, "java.lang.CharSequence");
        let gives_text = match is_plain {
            true => shown_type.is_some_and(|ty| catalog.ty(ty).class_name().is_some_and(is_text)),
            false => {
                difference.observer == "output"
                    || difference.details.iter().any(|it| it == "written" || it == "readString")
            }
        };
        Claim {
            id: ClaimId::next(),
            witness: model::Witness {
                arguments: Some(arguments_source(catalog, input)),
                ..unconfirmed(catalog, input, view)
            },
            cast: witness(catalog, input, view, Style::Cast).java(),
            expected,
            is_exact: is_exact(difference),
            gives_text: gives_text && !as_null_test && !observations.contains(&Observation::Null),
            clock_millis: input.world.clock_millis(),
            is_out_of_reach: input.world.is_out_of_reach(),
        }
    }

    /// Java that no search has run. Any steady difference will do.
    pub fn written(java: String, short: String) -> Claim {
        Claim {
            id: ClaimId::next(),
            witness: model::Witness { java: java.clone(), short, ..Default::default() },
            cast: java,
            expected: [Observation::Null, Observation::Null],
            is_exact: false,
            gives_text: false,
            clock_millis: None,
            is_out_of_reach: false,
        }
    }

    /// For a sentence.
    pub fn short(&self) -> &str {
        &self.witness.short
    }

    pub fn quoted(&self) -> String {
        let circumstance = self.witness.circumstance.as_ref().map(|it| format!(" {it}"));
        format!("`{}`{}", self.witness.short, circumstance.unwrap_or_default())
    }

    /// For a mutant, which exists only in the worker that saw the difference.
    pub fn unreplayed(self) -> model::Witness {
        let [old, new] = self.expected.map(|observation| outcome(&observation, self.gives_text));
        model::Witness { old, new, arguments: None, ..self.witness }
    }

    fn source(&self, form: usize) -> (String, Option<i64>) {
        (if form == 0 { &self.witness.java } else { &self.cast }.clone(), self.clock_millis)
    }

    fn ruling(&self, form: usize, replays: &ByVersion<Replay>) -> Ruling {
        for replay in replays.iter() {
            match replay {
                Replay::DoesNotCompile(error) => {
                    return Ruling::Unwritable(error.lines().next().unwrap_or_default().into());
                }
                Replay::Gave(Observation::Stopped(stop)) => return Ruling::Stopped(*stop),
                Replay::Lost => return Ruling::Stopped(Stop::Steps),
                Replay::Gave(_) | Replay::Unsteady => {}
            }
        }
        let (Some(Replay::Gave(old)), Replay::Gave(new)) = (&replays.old, &replays.new) else {
            return Ruling::Unsteady;
        };
        let has_failed = |it: &Observation| !matches!(it, Observation::Value(_));
        if if self.is_exact { [old, new] != self.expected.each_ref() } else { has_failed(old) || has_failed(new) } {
            return Ruling::Unsteady;
        }
        let [old, new] = [old, new].map(|observation| outcome(observation, self.gives_text));
        if old.to_string() == new.to_string() {
            return Ruling::Unwritable("both results print alike".into());
        }
        let (java, _) = self.source(form);
        // The plain form may have chosen another overload, and then so would the short one.
        let short = if form == 0 || !self.witness.needs.is_empty() { &self.witness.short } else { &java }.clone();
        Ruling::Confirmed(model::Witness { java, short, old, new, ..self.witness.clone() })
    }
}

fn unconfirmed(catalog: &Catalog, input: &Scenario, view: View) -> model::Witness {
    let plain = witness(catalog, input, view, Style::Plain);
    model::Witness {
        java: plain.java(),
        short: witness(catalog, input, view, Style::Short).java(),
        needs: Vec::from_iter(plain.needs_mockito.then(|| mockito_for(catalog.api).into())),
        clock: input.world.clock().map(str::to_owned),
        circumstance: input.world.circumstance(),
        summary: plain.summary,
        verify: plain.verification,
        ..Default::default()
    }
}

/// For a call that was stopped on one side, which cannot be replayed.
pub fn stopped_witness(catalog: &Catalog, input: &Scenario, observations: &[Observation; 2]) -> model::Witness {
    let [old, new] = observations.each_ref().map(|observation| outcome(observation, false));
    model::Witness { old, new, ..unconfirmed(catalog, input, View::RESULT) }
}

pub fn outcome(observation: &Observation, is_text: bool) -> model::Outcome {
    match observation {
        Observation::Value(text) if is_text => model::Outcome::Text(text.clone()),
        Observation::Value(text) => model::Outcome::Value(text.clone()),
        Observation::Null => model::Outcome::Value("null".into()),
        Observation::Unprintable | Observation::Misfit(_) => model::Outcome::Value(View::RETURNED.into()),
        Observation::Throws(class) => model::Outcome::Throws(class.clone()),
        Observation::Stopped(stop) => model::Outcome::Stopped(crate::reasons::described(*stop)),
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

    pub fn rule<'c>(&self, claims: impl Iterator<Item = &'c Claim>) -> Result<Rulings, jvm::Error> {
        let claims = Vec::from_iter(claims);
        let first = |claim: &&Claim| match claim.is_out_of_reach {
            true => Ruling::Unwritable("only the start of a JVM can choose that".into()),
            false => Ruling::Unsteady,
        };
        let mut rulings: Vec<_> = claims.iter().map(first).collect();
        for form in 0..2 {
            let is_open = |&at: &usize| {
                matches!(rulings[at], Ruling::Unsteady | Ruling::Unwritable(_)) && !claims[at].is_out_of_reach
            };
            let open: Vec<_> = (0..claims.len()).filter(is_open).collect();
            let mut sources: Vec<_> = open.iter().map(|&at| claims[at].source(form)).collect();
            sources.sort();
            sources.dedup();
            if sources.is_empty() {
                break;
            }
            let replays = self.worker().replay_at(&sources, GENEROUS_STEP_LIMIT)?;
            for at in open {
                let replayed = sources.binary_search(&claims[at].source(form)).expect("it was sent");
                let ruling = claims[at].ruling(form, &replays[replayed]);
                if form == 0 || !matches!(ruling, Ruling::Unwritable(_)) {
                    rulings[at] = ruling;
                }
            }
        }
        Ok(Rulings(claims.iter().map(|claim| claim.id).zip(rulings).collect()))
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
