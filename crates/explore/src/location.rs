//! Finds the members of a report in the sources, with the edits that they run.

use crate::Api;
use crate::api::{Callable, callables_in};
use java::{Class, ClassPath, Mark, Side, SourceNames};
use model::{Hunk, Location, Verdict};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, DiffTag};

const MOST_EDITS: usize = 3;
const CONTEXT_LINES: usize = 3;

/// Of a long edit, the lines on either side of the first changed code.
const LINES_AROUND: usize = 15;

pub struct Locator<'l> {
    api: &'l Api,
    /// Asked for only when an edit is to be shown, since a release's sources have to be fetched.
    sources: &'l dyn Fn(Side) -> &'l SourceNames,
    /// From a path below the root of the sources to the one that the user knows.
    path_of: &'l dyn Fn(Side, &str) -> String,
    diffs: FxHashMap<String, Vec<Vec<Line>>>,
}

/// A line of a unified diff, with the numbers that it or the next one has in the old and the new file.
struct Line {
    numbers: [u32; 2],
    text: String,
}

impl<'l> Locator<'l> {
    pub fn new(
        api: &'l Api,
        sources: &'l dyn Fn(Side) -> &'l SourceNames,
        path_of: &'l dyn Fn(Side, &str) -> String,
    ) -> Locator<'l> {
        Locator { api, sources, path_of, diffs: FxHashMap::default() }
    }

    pub fn locate(&mut self, entry: &mut model::Member) {
        let api = self.api;
        let [old, new] = [&api.old, &api.new].map(|version| callable_of(api, version, entry));
        let side = if entry.verdict == Verdict::Removed { Side::Old } else { Side::New };
        let version = api.version(side);
        let Some(callable) = [&old, &new][side as usize] else { return };
        let Some(class) = version.class(callable.owner()).filter(|class| version.is_own(&class.name)) else { return };

        let methods = old.as_ref().and_then(Callable::method).zip(new.as_ref().and_then(Callable::method));
        let change = api.change().filter(|_| entry.verdict < Verdict::Same);
        let reach = methods.and_then(|(old, new)| change?.reach(old, new));
        let (own, reached) = reach.map(|reach| (reach.own_marks, reach.marks)).unwrap_or_default();
        let mark = |id: &u32| &api.changes.marks()[*id as usize];

        // A review shows a remark only beside a line that was edited.
        let edited = own.iter().map(mark).filter(|it| it.side == side && it.method.owner == class.name);
        let first = || version.first_line(callable.method()?);
        let line = edited.filter_map(|mark| mark.line).min().or_else(first);
        let line = line.filter(|_| side == Side::New);
        entry.location = Some(Location { file: (self.path_of)(side, &class.source_path()), line });

        let mut shown = Vec::new();
        for mark in own.iter().chain(&reached).map(mark) {
            if let Some((key, edit)) = self.edit_at(mark).filter(|(key, _)| !shown.contains(key)) {
                shown.push(key);
                entry.edits.push(edit);
            }
            if shown.len() == MOST_EDITS {
                break;
            }
        }
    }

    /// The hunk at a mark, with a key: its file, and its index among that file's hunks.
    fn edit_at(&mut self, mark: &Mark) -> Option<((String, usize), Hunk)> {
        let version = self.api.version(mark.side);
        let class = version.class(&mark.method.owner).filter(|class| version.is_own(&class.name))?;
        let (line, path, sources) = (mark.line?, class.source_path(), self.sources);
        let hunks = self.diffs.entry(path.clone()).or_insert_with(|| hunks(sources, &class).unwrap_or_default());
        let is_there = |it: &Line| it.numbers[mark.side as usize] == line;
        let (place, at) = hunks.iter().enumerate().find_map(|(at, it)| Some((at, it.iter().position(is_there)?)))?;
        let lines = &hunks[place][at.saturating_sub(LINES_AROUND)..hunks[place].len().min(at + LINES_AROUND + 1)];
        let [old_line, new_line] = lines[0].numbers;
        let lines = lines.iter().map(|line| line.text.clone()).collect();
        let edit = Hunk { file: (self.path_of)(mark.side, &path), old_line, new_line, lines };
        Some(((path, place), edit))
    }
}

fn callable_of(api: &Api, version: &ClassPath, entry: &model::Member) -> Option<Callable> {
    let is_it = |it: &Callable| {
        **it.name() == entry.name
            && it.method().is_none() == entry.is_field
            && it.erased_params().iter().map(|param| api.source_name(param)).eq(entry.params.iter().cloned())
    };
    callables_in(version, &version.binary_name(&entry.class)?).into_iter().find(is_it)
}

fn hunks<'s>(sources: &dyn Fn(Side) -> &'s SourceNames, class: &Class) -> Option<Vec<Vec<Line>>> {
    let (old, new) = (sources(Side::Old).lines(class)?, sources(Side::New).lines(class)?);
    let lines = |op: &DiffOp| {
        let (tag, olds, news) = op.as_tag_tuple();
        let line = |old: usize, new: usize, text| Line { numbers: [old as u32 + 1, new as u32 + 1], text };
        if tag == DiffTag::Equal {
            return olds.zip(news).map(|(at, to)| line(at, to, format!(" {}", new[to]))).collect::<Vec<_>>();
        }
        let removed = olds.clone().map(|at| line(at, news.start, format!("-{}", old[at])));
        removed.chain(news.clone().map(|at| line(olds.end, at, format!("+{}", new[at])))).collect()
    };
    let groups = similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Patience, &old, &new), CONTEXT_LINES);
    Some(groups.iter().map(|group| group.iter().flat_map(lines).collect()).collect())
}
