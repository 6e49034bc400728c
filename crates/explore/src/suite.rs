//! The project's own tests: which of them can tell something about a class, and what they did when they ran.

use crate::Api;
use crate::input::History;
use java::{ClassPath, Name};
use jvm::{Launcher, Tests, Worker};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// For each class that is explored: test classes that use it, and further ones that use the types of its parameters.
const MOST_OF_CLASS: usize = 10;
const MOST_OF_PARAMS: usize = 4;

pub struct Suite {
    tests: Tests,
    candidates: Vec<Candidate>,
    /// Tests get a JVM of their own, so that what they leave behind reaches no search.
    runner: Mutex<(Worker, BTreeMap<Name, Arc<History>>)>,
}

/// A class that may hold tests.
struct Candidate {
    name: Name,
    /// How often its code names each class, with the code that it encloses or inherits, and that of its helpers.
    mentions: BTreeMap<Name, usize>,
}

impl Suite {
    /// `classes` has the tests as its own classes.
    pub fn start(launcher: &Arc<Launcher>, tests: Tests, classes: &ClassPath) -> Result<Suite, jvm::Error> {
        let worker = Worker::start_for(launcher, &tests)?;
        let outermost = |class: &str| Name::from(class.split('$').next().unwrap_or(class));
        let mut direct = BTreeMap::<Name, Vec<Name>>::new();
        for class in classes.own_classes() {
            direct.entry(outermost(&class.name)).or_default().extend(classes.mentions(&class.name));
        }
        let candidate = |name: &Name| {
            let family = classes.supertypes(name).iter().map(|it| outermost(it)).collect::<BTreeSet<_>>();
            let helpers = family.iter().filter_map(|it| direct.get(it)).flatten().map(|it| outermost(it));
            let mut mentions = BTreeMap::new();
            for part in helpers.chain(family.iter().cloned()).collect::<BTreeSet<_>>() {
                direct.get(&part).into_iter().flatten().for_each(|it| *mentions.entry(it.clone()).or_default() += 1);
            }
            Candidate { name: name.clone(), mentions }
        };
        let is_concrete = |name: &&Name| classes.class(name).is_some_and(|class| !class.access.is_abstract());
        let candidates = direct.keys().filter(is_concrete).map(candidate).collect();
        Ok(Suite { tests, candidates, runner: Mutex::new((worker, BTreeMap::new())) })
    }

    /// Runs those that have not run yet. The choice depends on nothing but the class, so every shard makes it alike.
    pub(crate) fn histories(
        &self,
        api: &Api,
        class: &Name,
        deadline: Option<Instant>,
    ) -> Result<Vec<Arc<History>>, jvm::Error> {
        let callables = api.callables(class);
        let params = callables.iter().flat_map(|it| it.erased_params()).filter_map(java::Type::class_name);
        let params: BTreeSet<_> = params.filter(|name| !api.new.is_jdk(name)).collect();
        let (worker, known) = &mut *self.runner.lock().expect("no holder panics");
        let mut histories: Vec<Arc<History>> = Vec::new();
        for (wanted, most) in [(BTreeSet::from([class]), MOST_OF_CLASS), (params, MOST_OF_PARAMS)] {
            let enough = histories.len() + most;
            for name in self.users_of(api, &wanted) {
                if histories.len() == enough || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
                if !known.contains_key(name) {
                    known.insert(name.clone(), Arc::new(History::new(worker.trace(&self.tests, name)?)));
                }
                if known[name].trace.has_tests && !histories.iter().any(|it| Arc::ptr_eq(it, &known[name])) {
                    histories.push(known[name].clone());
                }
            }
        }
        Ok(histories)
    }

    /// The test classes that use these classes: first those named after one, then those that use them most.
    fn users_of(&self, api: &Api, classes: &BTreeSet<&Name>) -> Vec<&Name> {
        let simple = |name: &'_ str| name.rsplit('.').next().and_then(|it| it.split('$').next()).map(str::to_owned);
        let is_wanted = |name: &Name| classes.iter().any(|class| api.new.is_subclass(name, class));
        let rank = |candidate: &Candidate| {
            let uses: usize = candidate.mentions.iter().filter(|(it, _)| is_wanted(it)).map(|(_, count)| count).sum();
            let is_named = classes.iter().filter_map(|class| simple(class)).any(|it| candidate.name.contains(&it));
            (uses > 0).then_some((!is_named, Reverse(uses)))
        };
        let mut users: Vec<_> = self.candidates.iter().filter_map(|it| Some((rank(it)?, &it.name))).collect();
        users.sort();
        users.into_iter().map(|(_, name)| name).collect()
    }

    /// About the test classes that have been run so far.
    pub fn warnings(&self) -> Vec<String> {
        let (_, known) = &*self.runner.lock().expect("no holder panics");
        let failures = known.iter().filter_map(|(name, history)| Some((name, history.trace.failure.as_ref()?)));
        failures.map(|(name, failure)| format!("the tests in {name} were left out: {failure}")).collect()
    }
}
