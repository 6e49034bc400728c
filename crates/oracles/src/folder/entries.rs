//! Hands out the accepted oracles as entries of a report, once their names and types are checked.

use super::Folder;
use crate::contract::public_class;
use crate::file::{Entry, File, Section};
use crate::signature::{Signature, source_name};
use crate::{Contract, Error, Mistake};
use java::{ClassPath, Name};
use model::{Check, Entries, Oracle, Status, Verdict};
use spec::simple_name;

struct Reader<'r> {
    path: &'r ClassPath,
    file: &'r File,
    /// `None` if it is gone.
    class: Option<Name>,
    mistakes: &'r mut Vec<String>,
}

impl Folder {
    /// Each oracle is untested, and knows its file and line. A member that is gone has the verdict `removed`.
    pub fn entries(&self, path: &ClassPath, has_class: &dyn Fn(&str) -> bool) -> Result<Entries, Error> {
        let (mut members, mut classes, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
        for file in self.files.iter().map(|stored| &stored.file).filter(|file| has_class(&file.class)) {
            let mut reader = Reader { path, file, class: public_class(path, &file.class), mistakes: &mut mistakes };
            classes.push(reader.invariants());
            let first = members.len();
            for section in &file.sections[1..] {
                members.extend(reader.member(section, &members[first..]));
            }
        }
        classes.retain(|class| !class.oracles.is_empty());
        members.retain(|member| !member.oracles.is_empty());
        if mistakes.is_empty() { Ok(Entries { members, classes }) } else { Err(Error::Mistakes(mistakes)) }
    }
}

impl Reader<'_> {
    fn class_name(&self) -> String {
        self.file.class.replace('$', ".")
    }

    fn invariants(&mut self) -> model::Class {
        let contract = self.class.clone().map(|class| Contract::of_objects(self.path, class));
        model::Class { class: self.class_name(), oracles: self.oracles(&self.file.sections[0], contract.as_ref()) }
    }

    /// `earlier` has the members above it in the file.
    fn member(&mut self, section: &Section, earlier: &[model::Member]) -> Option<model::Member> {
        let signature = section.signature()?;
        let is_constructor = signature.name == simple_name(&self.file.class);
        let mut member = model::Member {
            class: self.class_name(),
            name: if is_constructor { "<init>".into() } else { signature.name.clone() },
            params: signature.types.clone(),
            param_names: signature.param_names.iter().map(ToString::to_string).collect(),
            ..model::Member::new(Verdict::Removed)
        };
        let contract = self.contract(&section.head, signature)?;
        if let Some(method) = contract.as_ref().and_then(|contract| contract.method.as_ref()) {
            member.params = method.erased_params.iter().map(|ty| source_name(self.path, ty)).collect();
            member.verdict = Verdict::Unexplored;
        }
        if earlier.iter().any(|other| (&other.name, &other.params) == (&member.name, &member.params)) {
            self.blame_head(&section.head, "this member stands further up already", "Join the two.");
        }
        member.oracles = self.oracles(section, contract.as_ref());
        Some(member)
    }

    /// `Some(None)` if the member is gone, and `None` after a mistake.
    fn contract(&mut self, head: &Entry, signature: &Signature) -> Option<Option<Contract>> {
        let Some(class) = self.class.clone() else { return Some(None) };
        let mut methods = signature.methods(self.path, &class);
        if methods.len() > 1 {
            self.blame_head(head, "several overloads fit", "Write the types with their packages.");
            return None;
        }
        Some(methods.pop().map(|method| Contract::of_member(self.path, class, method, &signature.param_names)))
    }

    fn blame_head(&mut self, head: &Entry, message: &str, remedy: &str) {
        self.mistakes.push(head.blamed(&self.file.name, &Mistake::new(head.indentation(), message).remedy(remedy)));
    }

    fn oracles(&mut self, section: &Section, contract: Option<&Contract>) -> Vec<Oracle> {
        let reason = contract.is_none().then(|| self.why_gone(section));
        let mut oracles = Vec::new();
        for entry in &section.entries {
            let Some(stated) = entry.stated().filter(|stated| !stated.is_rejected) else { continue };
            let checked =
                contract.map_or_else(|| Ok(stated.oracle.clone()), |it| it.checked(self.path, stated, &entry.text));
            match checked {
                Ok(oracle) => {
                    let (file, line) = (Some(self.file.name.clone()), Some(entry.number));
                    let check = Check { status: Status::Untested, reason: reason.clone(), file, line };
                    oracles.push(Oracle { check: Some(check), ..oracle });
                }
                Err(mistake) => self.mistakes.push(entry.blamed(&self.file.name, &mistake)),
            }
        }
        oracles
    }

    fn why_gone(&self, section: &Section) -> String {
        let (what, suggestion) = match (&self.class, section.signature()) {
            (Some(class), Some(signature)) => ("member", signature.suggestion(self.path, class)),
            _ => {
                let own = self.path.own_classes().iter().filter(|class| self.path.is_accessible(&class.name));
                let (namesakes, others): (Vec<_>, Vec<_>) = own
                    .map(|class| &*class.source_name)
                    .partition(|it| simple_name(it) == simple_name(&self.file.class));
                let moved = namesakes.first().map(|name| format!("Did you mean {name}?"));
                ("class", moved.or_else(|| text::did_you_mean(&self.file.class, others)))
            }
        };
        format!("there is no such public {what}. {}", suggestion.unwrap_or_default())
            .trim_end_matches([' ', '.'])
            .into()
    }
}
