//! The observations so far, one row for each distinct one, with the values stored by column.

use crate::bits::Bits;
use crate::case::Case;
use crate::{Delta, InputId, MutantRuns, Observation, Phase, Point, Run, Subject, Version, fingerprint};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::{Expr, Program, Record, Value};
use std::cell::Cell;
use std::sync::Arc;

pub struct Table<'a> {
    pub subject: &'a Subject,
    pub observations: Vec<Observation>,
    pub cases: Vec<(Case, Bits)>,
    /// Their runs are by row.
    pub mutants: Vec<MutantRuns>,
    /// How many formulas have been tried on these rows.
    pub tried: Cell<u64>,
    /// The guards and claims that were false on a call, whether or not it could become a row.
    pub disproved: FxHashSet<(Vec<Vec<usize>>, Expr)>,
    /// For each term with two phases: whether some call changed it.
    changed: FxHashMap<Expr, bool>,
    /// Where an expression stands, after the call and before it. The terms come first, then the `derived` columns.
    places: FxHashMap<Expr, [Option<usize>; 2]>,
    derived: Vec<Derived>,
    /// By version. Those of a version that is not observed stay empty.
    columns: [Vec<Vec<Value>>; 2],
    /// For each row: whether both versions started from the same values.
    shares_inputs: Vec<bool>,
    /// For each row: whether no formula could tell the versions apart, so that one evaluation serves both.
    is_alike: Vec<bool>,
    seen: FxHashSet<(Option<u64>, u64, usize)>,
}

type TextTest = Box<dyn Fn(&[u16]) -> bool>;

enum Derived {
    Formula(Program),
    /// Of the text in that column.
    Test(usize, TextTest),
}

impl<'a> Table<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let mut places = FxHashMap::<Expr, [Option<usize>; 2]>::default();
        for (column, term) in subject.terms.iter().enumerate() {
            let [after, before] = places.entry(term.expr.clone()).or_default();
            if term.phase == Phase::After || after.is_none() {
                *after = Some(column);
            }
            // An invariant has one moment only, so its terms serve in guards too.
            if term.phase == Phase::Before || subject.point == Point::Object {
                *before = Some(column);
            }
        }
        let has_two_phases = |[after, before]: &[Option<usize>; 2]| before.is_some() && after != before;
        let changed =
            places.iter().filter(|(_, at)| has_two_phases(at)).map(|(expr, _)| (expr.clone(), false)).collect();
        Table {
            subject,
            observations: Vec::new(),
            cases: Vec::new(),
            mutants: Vec::new(),
            tried: Cell::new(0),
            disproved: FxHashSet::default(),
            changed,
            places,
            derived: Vec::new(),
            columns: Version::BOTH.map(|_| vec![Vec::new(); subject.terms.len()]),
            shares_inputs: Vec::new(),
            is_alike: Vec::new(),
            seen: FxHashSet::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.observations.len()
    }

    /// Those that are observed, the oldest first.
    pub fn versions(&self) -> &'static [Version] {
        if self.observations.first().is_some_and(|it| it.old.is_some()) { &Version::BOTH } else { &[Version::New] }
    }

    /// Adds those that are complete and new. Repeats would pass for support.
    pub fn add(&mut self, observations: Vec<Observation>) {
        let start = self.len();
        for observation in observations {
            if self.is_complete(&observation) {
                self.add_row(observation);
            }
        }
        let rows = self.len();
        self.cases.iter_mut().for_each(|(_, members)| members.grow(rows));
        (0..self.derived.len()).for_each(|nth| self.fill_derived(nth, start));
    }

    /// An argument or result that was too large to record would refute every formula about it.
    pub fn is_complete(&self, observation: &Observation) -> bool {
        observation.runs().all(|run| {
            self.subject.terms.iter().zip(&run.values).all(|(term, value)| {
                let is_due = term.phase == Phase::Before || run.thrown.is_none();
                let is_root = matches!(term.expr, Expr::This | Expr::Result | Expr::Var(_));
                !(is_due && is_root && matches!(value, Value::Undefined))
            })
        })
    }

    fn add_row(&mut self, observation: Observation) {
        let case = Case::of(&observation, self.subject);
        let case = self.cases.iter().position(|(known, _)| *known == case).unwrap_or_else(|| {
            self.cases.push((case, Bits::default()));
            self.cases.len() - 1
        });
        let (old, new) = (observation.old.as_ref(), &observation.new);
        let print = |run: &Run| fingerprint::with_aliasing(&run.values);
        let (old_print, new_print) = (old.map(print), print(new));
        if !self.seen.insert((old_print, new_print, case)) {
            return;
        }
        let is_alike = old.is_none_or(|old| old_print == Some(new_print) && old.thrown == new.thrown);
        self.is_alike.push(is_alike);
        let row = self.len();
        self.cases[case].1.grow(row + 1);
        self.cases[case].1.insert(row);
        let inputs = |run: &Run| {
            let values = self.subject.terms.iter().zip(&run.values);
            fingerprint::with_aliasing(values.filter(|(term, _)| term.phase == Phase::Before).map(|(_, value)| value))
        };
        self.shares_inputs
            .push(self.subject.point == Point::Call && (is_alike || old.map(inputs) == Some(inputs(new))));
        for (run, columns) in [old, Some(new)].into_iter().zip(&mut self.columns) {
            run.iter().flat_map(|run| &run.values).zip(columns).for_each(|(value, column)| column.push(value.clone()));
        }
        observation.runs().filter(|run| run.thrown.is_none()).for_each(|run| self.note_changes(run));
        self.observations.push(observation);
    }

    fn note_changes(&mut self, run: &Run) {
        for (expr, changed) in self.changed.iter_mut().filter(|(_, changed)| !**changed) {
            if let [Some(after), Some(before)] = self.places[expr] {
                *changed = fingerprint::of_value(&run.values[after]) != fingerprint::of_value(&run.values[before]);
            }
        }
    }

    /// Whether some call changed a term that `expr` reads.
    pub fn can_change(&self, expr: &Expr) -> bool {
        match self.term_column(expr, false) {
            Some(_) => self.changed.get(expr) == Some(&true),
            None => expr.children().into_iter().any(|child| self.can_change(child)),
        }
    }

    /// The column of `expr`, which is added if need be, so that the formulas that share it compute it once.
    pub fn column(&mut self, expr: &Expr, is_old: bool) -> Option<usize> {
        if let Some(column) = self.place(expr, is_old) {
            return Some(column);
        }
        let program = self.bind(&if is_old { expr.clone().old() } else { expr.clone() })?;
        Some(self.derive(expr, is_old, Derived::Formula(program)))
    }

    /// Lets `test` be evaluated before the call, although the oracle language has no patterns.
    pub fn add_text_test(&mut self, test: &Expr, column: usize, holds: TextTest) {
        if self.place(test, true).is_none() {
            self.derive(test, true, Derived::Test(column, holds));
        }
    }

    fn derive(&mut self, expr: &Expr, is_old: bool, derived: Derived) -> usize {
        self.derived.push(derived);
        let column = self.columns[0].len();
        self.columns.iter_mut().for_each(|columns| columns.push(Vec::new()));
        self.places.entry(expr.clone()).or_default()[usize::from(is_old)] = Some(column);
        self.fill_derived(self.derived.len() - 1, 0);
        column
    }

    fn fill_derived(&mut self, nth: usize, start: usize) {
        for row in start..self.len() {
            let in_version = |version| match &self.derived[nth] {
                Derived::Formula(program) => program.value(&self.row(version, row)),
                Derived::Test(column, holds) => {
                    self.values(version, *column)[row].text().map_or(Value::Undefined, |it| Value::Bool(holds(it)))
                }
            };
            let new = in_version(Version::New);
            let has_old = self.observations[row].old.is_some();
            let old = has_old.then(|| if self.is_alike[row] { new.clone() } else { in_version(Version::Old) });
            for (columns, value) in self.columns.iter_mut().zip([old, Some(new)]) {
                columns[self.subject.terms.len() + nth].extend(value);
            }
        }
    }

    fn place(&self, expr: &Expr, is_old: bool) -> Option<usize> {
        self.places.get(expr)?[usize::from(is_old)]
    }

    /// The index in the subject's terms.
    pub fn term_column(&self, expr: &Expr, is_old: bool) -> Option<usize> {
        self.place(expr, is_old).filter(|column| *column < self.subject.terms.len())
    }

    /// A program for [`Table::row`].
    pub fn bind(&self, expr: &Expr) -> Option<Program> {
        Program::bind(expr, &|part, is_old| self.place(part, is_old)).ok()
    }

    /// A program for a [`Run`], which has no derived columns.
    pub fn bind_to_terms(&self, expr: &Expr) -> Option<Program> {
        Program::bind(expr, &|part, is_old| self.term_column(part, is_old)).ok()
    }

    pub fn values(&self, version: Version, column: usize) -> &[Value] {
        &self.columns[version as usize][column]
    }

    pub fn all_values(&self, column: usize) -> impl Iterator<Item = &Value> {
        Version::BOTH.into_iter().flat_map(move |version| self.values(version, column))
    }

    pub fn row(&self, version: Version, row: usize) -> Row<'_> {
        let run = self.observations[row].run(version).expect("that version is observed");
        Row { columns: &self.columns[version as usize], run, row }
    }

    pub fn has_returned(&self, version: Version, row: usize) -> bool {
        self.observations[row].run(version).is_some_and(|run| run.thrown.is_none())
    }

    pub fn is_alike(&self, row: usize) -> bool {
        self.is_alike[row]
    }

    /// The versions that must be looked at to know whether a formula of this kind holds on a row.
    pub fn holders(&self, delta: Delta, row: usize) -> &'static [Version] {
        if self.is_alike[row] { &[Version::New] } else { delta.holders() }
    }

    pub fn count_tried(&self, formulas: usize) {
        self.tried.set(self.tried.get() + formulas as u64);
    }

    pub fn reads_private(&self, expr: &Expr) -> bool {
        expr.contains(&|part| self.term_column(part, false).is_some_and(|column| self.subject.terms[column].is_private))
    }

    /// The columns of the terms that `expr` reads.
    pub fn columns_read(&self, expr: &Expr) -> Vec<usize> {
        let read = std::cell::RefCell::new(Vec::new());
        let note = |column: &usize| read.borrow_mut().push(*column);
        let _ = Program::bind(expr, &|part, is_old| self.term_column(part, is_old).inspect(note));
        read.into_inner()
    }

    pub fn every_row(&self) -> Bits {
        Bits::of(self.len(), |_| true)
    }

    /// A rare case matters as much as a frequent one: the frequency is the generator's doing.
    pub fn rows_by_case(&self, differs: bool) -> Vec<&Bits> {
        self.cases.iter().filter(|(case, _)| case.differs == differs).map(|(_, rows)| rows).collect()
    }

    pub fn differing(&self) -> Bits {
        Bits::of(self.len(), |row| self.observations[row].differs)
    }

    pub fn returning(&self, version: Version) -> Bits {
        Bits::of(self.len(), |row| self.has_returned(version, row))
    }

    /// Every call threw, although the code can return.
    pub fn has_never_returned(&self) -> bool {
        self.subject.code.ways_out > 0 && self.returning(Version::New).is_empty()
    }

    pub fn inputs(&self, rows: &[usize]) -> Vec<InputId> {
        rows.iter().map(|row| self.observations[*row].input).collect()
    }
}

pub struct Row<'a> {
    columns: &'a [Vec<Value>],
    run: &'a Run,
    row: usize,
}

impl Record for Row<'_> {
    fn value(&self, column: usize) -> &Value {
        &self.columns[column][self.row]
    }

    fn thrown(&self) -> &[Arc<str>] {
        self.run.thrown()
    }
}

impl Record for Run {
    fn value(&self, column: usize) -> &Value {
        &self.values[column]
    }

    fn thrown(&self) -> &[Arc<str>] {
        self.thrown.as_deref().unwrap_or_default()
    }
}

/// Where a boolean expression is true and where it is false, by version. Elsewhere it is undefined.
#[derive(Clone)]
pub struct Truth {
    program: Program,
    /// It reads nothing from after the call, so one evaluation can often serve both versions.
    reads_inputs_only: bool,
    rows: usize,
    yes: [Bits; 2],
    no: [Bits; 2],
}

impl Truth {
    pub fn new(expr: &Expr, table: &Table) -> Option<Truth> {
        let reads_inputs_only = matches!(expr, Expr::Old(_));
        let (yes, no) = Default::default();
        let mut truth = Truth { program: table.bind(expr)?, reads_inputs_only, rows: 0, yes, no };
        truth.catch_up(table);
        Some(truth)
    }

    /// Evaluates the rows that the table gained.
    pub fn catch_up(&mut self, table: &Table) {
        self.yes.iter_mut().chain(&mut self.no).for_each(|bits| bits.grow(table.len()));
        for row in self.rows..table.len() {
            let in_version = |version| self.program.truth(&table.row(version, row));
            let new = in_version(Version::New);
            let is_shared = table.is_alike[row] || self.reads_inputs_only && table.shares_inputs[row];
            for &version in table.versions() {
                let truth = if is_shared || version == Version::New { new } else { in_version(version) };
                match truth {
                    Some(true) => self.yes[version as usize].insert(row),
                    Some(false) => self.no[version as usize].insert(row),
                    None => {}
                }
            }
        }
        self.rows = table.len();
    }

    pub fn is(&self, truth: bool, version: Version) -> &Bits {
        &(if truth { &self.yes } else { &self.no })[version as usize]
    }
}
