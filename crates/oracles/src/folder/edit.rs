//! Adds oracles, rejections and intended changes to the files, and takes oracles out.

use super::{EXTENSION, Folder, Stored};
use crate::file::{File, Section};
use crate::line::Line;
use crate::signature::Signature;
use crate::spelling::{qualified, shortened};
use crate::{Contract, Topic};
use java::ClassPath;
use model::Oracle;

#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Accept,
    Reject,
}

/// The indices of a file and of one of its sections.
type Place = (usize, usize);

impl Folder {
    /// Whether the oracle has been accepted or rejected.
    pub fn knows(&self, path: &ClassPath, topic: Topic, oracle: &Oracle) -> bool {
        self.find_oracle(path, topic, oracle).is_some()
    }

    /// Does nothing if it is known, or if the version lacks its member.
    pub fn decide(&mut self, path: &ClassPath, topic: Topic, oracle: &Oracle, decision: Decision) {
        let Some(contract) = topic.contract(path) else { return };
        if !self.knows(path, topic, oracle) {
            let is_example = oracle.kind == model::Kind::Example;
            let section = self.section_to_edit(path, topic, &contract);
            let oracle = as_in(section, topic, &qualified(oracle, &contract.class, path));
            section.add_oracle(&shortened(oracle, &contract.class, path), decision == Decision::Reject);
            if let Some(file) = self.position(topic.class()).filter(|_| is_example) {
                self.files[file].file.raise_format();
            }
        }
    }

    pub fn remove(&mut self, path: &ClassPath, topic: Topic, oracle: &Oracle) {
        if let Some(((file, section), entry)) = self.find_oracle(path, topic, oracle) {
            self.files[file].file.remove(section, entry);
            self.files[file].is_edited = true;
        }
    }

    pub fn is_acknowledged(&self, path: &ClassPath, member: &model::Member, change: &str) -> bool {
        let section = acknowledging(path, member).and_then(|it| self.find_section(path, Topic::Member(member), &it));
        let mut entries = section.into_iter().flat_map(|place| &self.section(place).entries);
        entries.any(|entry| matches!(&entry.line, Line::Changed(id) if id == change))
    }

    /// Takes the place of the member's earlier change. Tells whether the file can name the member.
    pub fn acknowledge(&mut self, path: &ClassPath, member: &model::Member, change: &str) -> bool {
        let Some(contract) = acknowledging(path, member) else { return false };
        let section = self.section_to_edit(path, Topic::Member(member), &contract);
        let earlier = section.entries.iter_mut().find_map(|entry| match &mut entry.line {
            // The class's section may have a line for each of its fields.
            Line::Changed(id) if !member.is_field => Some((id, &mut entry.text)),
            _ => None,
        });
        match earlier {
            Some((id, text)) => (*text, *id) = (text.replacen(id.as_str(), change, 1), change.into()),
            None => section.insert(section.entries.len(), &format!("changed {change}")),
        }
        true
    }

    fn section(&self, (file, section): Place) -> &Section {
        &self.files[file].file.sections[section]
    }

    fn find_section(&self, path: &ClassPath, topic: Topic, contract: &Contract) -> Option<Place> {
        let file = self.position(topic.class())?;
        let is_it = |section: &Section| match (section.signature(), &contract.method) {
            (Some(signature), Some(method)) => {
                (method.is_constructor() || *method.name == signature.name)
                    && signature.methods(path, &contract.class).iter().any(|it| it.has_signature_of(method))
            }
            (signature, method) => signature.is_none() && method.is_none(),
        };
        Some((file, self.files[file].file.sections.iter().position(is_it)?))
    }

    fn find_oracle(&self, path: &ClassPath, topic: Topic, oracle: &Oracle) -> Option<(Place, usize)> {
        let contract = topic.contract(path)?;
        let place = self.find_section(path, topic, &contract)?;
        let section = self.section(place);
        let sought = as_in(section, topic, &qualified(oracle, &contract.class, path));
        let is_it = |oracle: &Oracle| qualified(oracle, &contract.class, path).says_the_same(&sought);
        Some((place, section.entries.iter().position(|entry| entry.stated().is_some_and(|it| is_it(&it.oracle)))?))
    }

    /// Creates the section, and its file, if there is none.
    fn section_to_edit(&mut self, path: &ClassPath, topic: Topic, contract: &Contract) -> &mut Section {
        let file = self.position(topic.class()).unwrap_or_else(|| self.add_file(topic.class()));
        let section = match (self.find_section(path, topic, contract), &contract.method) {
            (Some((_, section)), _) => section,
            (None, Some(method)) => {
                self.files[file].file.add_section(&Signature::of(path, &contract.class, method, topic.param_names()))
            }
            (None, None) => 0,
        };
        self.files[file].is_edited = true;
        &mut self.files[file].file.sections[section]
    }

    /// A file of the usual name may hold another class, which was renamed or differs only in case.
    fn add_file(&mut self, class: &str) -> usize {
        let names =
            (1..).map(|n| if n == 1 { format!("{class}.{EXTENSION}") } else { format!("{class}-{n}.{EXTENSION}") });
        let is_free = |path: &std::path::PathBuf| {
            self.files.iter().all(|stored| !stored.path.as_os_str().eq_ignore_ascii_case(path))
        };
        let path = names.map(|name| self.path.join(name)).find(is_free).expect("numbers do not run out");
        let file = File::new(&self.name_of(&path), class);
        self.files.push(Stored { file, path, ends_lines_with_cr: false, is_edited: true });
        self.files.len() - 1
    }
}

/// Renames the oracle's parameters to those of the section.
fn as_in(section: &Section, topic: Topic, oracle: &Oracle) -> Oracle {
    section.signature().map_or_else(|| oracle.clone(), |it| oracle.with_params(topic.param_names(), &it.param_names))
}

/// Where a change of the member is noted. A field has no section, so its change stands under the class.
fn acknowledging(path: &ClassPath, member: &model::Member) -> Option<Contract> {
    match member.is_field {
        true => Some(Contract::of_objects(path, crate::contract::public_class(path, &member.class)?)),
        false => Topic::Member(member).contract(path),
    }
}
