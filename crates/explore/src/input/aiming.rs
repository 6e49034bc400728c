//! Variations of one input for a known reason: a class that its text must fit, or a value that changed code may read.

use super::forms::class::ClassLiteral;
use super::generator::DEPTH;
use super::tokens::NUMERALS;
use super::{Form, Generator, Node, OpId, Scenario, Setting, recipes, usage};
use java::{Primitive, Type};

const DATES: &str = "2024-02-29 2024-02-29T12:30:00 2024-02-29T12:30:00.500 2024-02-29T12:30:00Z \
    2024-02-29T12:30:00.500+01:00 2024-02-29T12:30:00+0530 2024-02-29T12:30 2023-02-29 12:30:00 1709209800000 -1";
const TRUTHS: &str = "true false TRUE True yes on 1 0";

const VALUES_PER_SETTER: usize = 6;
const MOST_WITH_SETTINGS: usize = 48;

impl Generator<'_, '_> {
    /// Code that takes a text and a class mostly reads the one as the other. So the first time that a class does
    /// something new, its odd values are tried as the text, bare and in quotes.
    pub fn with_texts_of_class(&mut self, input: &Scenario) -> Vec<Scenario> {
        let class_of = |arg: &Node| if let Form::Class(ClassLiteral(class)) = arg.form { Some(class) } else { None };
        let Some(class) = input.args.iter().find_map(class_of).filter(|it| !self.classes_fitted.contains(it)) else {
            return Vec::new();
        };
        let mut input = input.bare();
        self.drop_history(&mut input);
        let nodes = input.nodes();
        let Some(at) = nodes.iter().rposition(|node| node.text().is_some()) else { return Vec::new() };
        self.classes_fitted.push(class);
        let values = self.values_as_text(self.catalog.ty(class)).unwrap_or_default().split_ascii_whitespace();
        let texts = values.flat_map(|value| [value.to_owned(), format!("\"{value}\"")]);
        texts.map(|text| input.with_text(at, &Vec::from_iter(text.encode_utf16()))).collect()
    }

    fn values_as_text(&self, ty: &Type) -> Option<&'static str> {
        let prim = if let Type::Prim(prim) = ty { Some(*prim) } else { Primitive::unboxing(ty.class_name()?) };
        let is = |class: &str| ty.class_name().is_some_and(|it| self.catalog.api.is_subclass(it, class));
        match prim {
            Some(Primitive::Boolean) => Some(TRUTHS),
            Some(_) => Some(NUMERALS),
            None if is("java.lang.Number") => Some(NUMERALS),
            None if ["java.util.Date", "java.util.Calendar", "java.time.temporal.Temporal"].into_iter().any(is) => {
                Some(DATES)
            }
            None => recipes::texts_of(ty.class_name()?),
        }
    }

    /// The input with one more call that gives one of its objects a value of a type that `class` keeps in a field. Such a
    /// setting often travels a long way, from a facade with a hundred others to the code that reads it.
    pub fn with_settings_of(&mut self, input: &Scenario, class: &str) -> Vec<Scenario> {
        let is_telling = |ty: &Type| ty.class_name().is_some_and(|name| !name.starts_with("java.lang."));
        let kept =
            Vec::from_iter(usage::common_fields(self.catalog.api, class).into_iter().map(|it| it.erased.clone()));
        let setters = self.unused_setters(input, &|ty| is_telling(ty) && kept.contains(ty));
        let tries = setters.iter().cycle().take(MOST_WITH_SETTINGS.min(VALUES_PER_SETTER * setters.len()));
        tries.map(|&(at, op)| self.with_step(input, at, op)).collect()
    }

    /// Drops the earlier calls on its receiver, and on other objects of that class.
    pub fn drop_history(&self, input: &mut Scenario) {
        let member = input.member.map(|op| &self.catalog.op(op).callable).filter(|it| it.has_receiver());
        let Some(class) = member.map(|it| &it.class) else { return };
        input.visit_mut(&mut |node| {
            if self.catalog.ty(node.slot).is_class(class) {
                node.steps.clear();
            }
        });
    }

    /// The mutators of one parameter that the input does not call, each after the number of its object's node.
    pub(super) fn unused_setters(&mut self, input: &Scenario, takes: &dyn Fn(&Type) -> bool) -> Vec<(usize, OpId)> {
        let mut found = Vec::new();
        for (at, node) in input.nodes().into_iter().enumerate().filter(|(_, node)| node.takes_steps()) {
            let mutators = self.catalog.type_of(node).map(|ty| usage::mutators(self.catalog, ty)).unwrap_or_default();
            for &op in mutators.iter().filter(|&&op| node.steps.iter().all(|step| step.op != op)) {
                let is_setter = matches!(self.catalog.op(op).callable.erased_params(), [param] if takes(param));
                found.extend((is_setter && !found.contains(&(at, op))).then_some((at, op)));
            }
        }
        found
    }

    pub(super) fn with_step(&mut self, input: &Scenario, at: usize, op: OpId) -> Scenario {
        self.recall(input);
        let step = self.call(op, 1, DEPTH - 1);
        let mut longer = input.edited(at, |node| node.steps.push(step));
        longer.world.unset(&Setting::Fresh);
        longer
    }
}
