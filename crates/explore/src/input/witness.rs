//! Writes a scenario as Java that a person can read and javac accepts.

use super::forms::call;
use super::observers::{Observer, Subject};
use super::printer::{Java, Printer, Style, caught};
use super::{Catalog, FollowUp, Form, Scenario, Setting, TypeId};
use java::Type;
use jvm::{Difference, Observation, Place};

/// What the witness gives back.
#[derive(Clone, Copy)]
pub struct View<'d> {
    /// With none, it is the call's result.
    pub difference: Option<&'d Difference>,
    /// Only whether it is null, since its text is of no use.
    pub as_null_test: bool,
}

impl View<'_> {
    /// What a `void` member's witness gives when the call does not throw.
    pub const RETURNED: &'static str = "returns";
    pub const RESULT: View<'static> = View { difference: None, as_null_test: false };
}

/// The parts of a witness.
pub struct Written {
    /// What the clean-up needs.
    opening: Vec<String>,
    statements: Vec<String>,
    /// What it returns. A short witness may leave that to the summary.
    value: Option<String>,
    /// What puts the JVM's settings back.
    clean_up: Vec<String>,
    pub summary: Option<String>,
    /// What a test can do after the statements, in place of looking at the value.
    pub verification: Option<String>,
    pub needs_mockito: bool,
}

impl Written {
    /// One expression, or statements that end in a `return`.
    pub fn java(&self) -> String {
        let mut parts = self.opening.clone();
        match &self.value {
            Some(value) if !self.clean_up.is_empty() => {
                let (body, clean_up) = (self.statements.join(" "), self.clean_up.join(" "));
                parts.push(format!(
                    "Object shown; try {{ {body} shown = {value}; }} finally {{ {clean_up} }} return shown;"
                ));
            }
            Some(value) if parts.is_empty() && self.statements.is_empty() => return value.clone(),
            value => {
                parts.extend(self.statements.iter().cloned().chain(value.iter().map(|it| format!("return {it};"))))
            }
        }
        parts.join(" ")
    }
}

pub fn witness_source(catalog: &Catalog, scenario: &Scenario, view: View, style: Style) -> String {
    witness(catalog, scenario, view, style).java()
}

pub fn witness(catalog: &Catalog, scenario: &Scenario, view: View, style: Style) -> Written {
    let of_result = Difference::in_result([Observation::Null, Observation::Null]);
    let difference = view.difference.unwrap_or(&of_result);
    let observer = Observer::named(&difference.observer);
    let mut printer = Printer::new(catalog, scenario, style);
    printer.names.push("shown".into());
    (printer.catches, printer.traps_exit) = (difference.after_throw, difference.exits);
    (observer.prepare)(&mut printer, &difference.details);
    set_up(&mut printer);
    let subject = subject(&mut printer, difference, observer.watches_call);
    let shown = (observer.show)(&mut printer, subject, difference);
    let value = shown.value + if view.as_null_test { " != null" } else { "" };
    let Printer { opening, statements, clean_up, needs_mockito, .. } = printer;
    let value = Some(value).filter(|_| style != Style::Short || shown.summary.is_none());
    // With a clean-up, the mocks are out of scope after the statements.
    let verification = shown.verification.filter(|_| clean_up.is_empty());
    Written { opening, statements, value, clean_up, summary: shown.summary, verification, needs_mockito }
}

/// The declared type of the value in which a difference lies.
pub fn shown_type(catalog: &Catalog, scenario: &Scenario, difference: &Difference) -> Option<TypeId> {
    match difference.place {
        Place::Root(root) => scenario.root_type(catalog, root),
        Place::FollowUp(at) => {
            let FollowUp { root, links } = &scenario.follow_ups[usize::from(at)];
            links.last().map_or_else(|| scenario.root_type(catalog, *root), |it| catalog.op(it.call.op).result)
        }
    }
}

fn set_up(printer: &mut Printer) {
    let scenario = printer.scenario;
    if !scenario.world.has(&Setting::Late) {
        scenario.world.print(printer);
    }
    for node in &scenario.set_up {
        let java = printer.node(node);
        if matches!(node.form, Form::Call(_)) && node.steps.is_empty() {
            let statement = printer.statement(&Subject { java, is_void: true });
            printer.run(statement);
        }
    }
}

/// Prints all that comes before the place, and gives what stands there.
fn subject(printer: &mut Printer, difference: &Difference, keeps_arguments: bool) -> Subject {
    let (catalog, scenario, place) = (printer.catalog, printer.scenario, difference.place);
    let follow_ups = if let Place::FollowUp(last) = place { &scenario.follow_ups[..=usize::from(last)] } else { &[] };
    let is_used_later = |root: u8| follow_ups.iter().any(|it| it.root == root) || place == Place::Root(root);
    let (pause, is_late) = (scenario.world.pause(), scenario.world.has(&Setting::Late));
    let (mut roots, mut args) = (vec![None], Vec::new());
    for (root, arg) in (1..).zip(&scenario.args) {
        let is_plain = matches!(arg.form, Form::Literal(_) | Form::Lambda(_) | Form::Class(_));
        let is_kept = is_used_later(root) || ((keeps_arguments || pause > 0 || is_late) && !is_plain);
        args.push(if is_kept { printer.variable(arg) } else { printer.node(arg) });
        roots.push(args.last().cloned());
    }
    if is_late {
        scenario.world.print(printer);
    }
    if pause > 0 {
        printer.run(format!("Thread.sleep({pause}L);"));
    }
    let call = match scenario.member.map(|op| catalog.op(op)) {
        Some(op) => Subject { java: call::invocation(printer, op, &scenario.args, args), is_void: op.result.is_none() },
        None => Subject { java: args.remove(0), is_void: false },
    };
    let call = if difference.waits { super::pending::awaited(printer, call, &roots) } else { call };
    if place == Place::Root(0) {
        printer.locals = roots;
        return call;
    }
    if printer.catches || call.is_void || !is_used_later(0) {
        printer.call(&call);
    } else {
        roots[0] = Some(if follow_ups.len() > 1 { printer.declare(call.java) } else { call.java });
    }
    (printer.locals, printer.catches) = (roots, false);
    let mut java = printer.local(if let Place::Root(root) = place { root } else { 0 });
    for (at, follow_up) in follow_ups.iter().enumerate() {
        let Some(ty) = scenario.root_type(catalog, follow_up.root) else { continue };
        let first = printer.statements.len();
        java = printer.node(&follow_up.to_node(ty, catalog));
        if at + 1 < follow_ups.len() && follow_up.links.last().is_some_and(|link| !link.is_step) {
            printer.call(&Subject { java: java.clone(), is_void: true });
        }
        // The worker goes on after a follow-up that throws in both versions.
        if at + 1 < follow_ups.len() && printer.style == Style::Cast && printer.statements.len() > first {
            let attempt = printer.statements.split_off(first).join(" ");
            printer.run(caught(&attempt));
        }
    }
    let last = follow_ups.last().and_then(|it| it.links.last()).filter(|link| !link.is_step);
    Subject { java, is_void: last.is_some_and(|link| catalog.op(link.call.op).result.is_none()) }
}

/// Statements that build the receiver and the arguments, and put them in `Object[] manticArguments`. They leave the
/// JVM's settings as the scenario has them.
pub fn arguments_source(catalog: &Catalog, scenario: &Scenario) -> String {
    let mut printer = Printer::new(catalog, scenario, Style::Cast);
    set_up(&mut printer);
    let args: Vec<_> = scenario.args.iter().map(|arg| printer.node(arg).text).collect();
    printer.run(format!("Object[] manticArguments = {{{}}};", args.join(", ")));
    if scenario.world.has(&Setting::Late) {
        scenario.world.print(&mut printer);
    }
    [printer.opening, printer.statements].concat().join(" ")
}

/// For a test. The receiver and the arguments stand in the call if they are short, unless they are `kept` for what comes
/// after it. Variables take the names of the `params`.
pub fn written_call(
    catalog: &Catalog,
    scenario: &Scenario,
    kept: &[bool],
    params: &[String],
    reserved: &[&str],
) -> export::WrittenCall {
    const LONGEST_INLINED: usize = 44;
    let mut printer = Printer::new(catalog, scenario, Style::Plain);
    printer.names = params.iter().cloned().chain(reserved.iter().map(|&name| name.into())).collect();
    let op = scenario.member.map(|op| catalog.op(op));
    let receivers = scenario.args.len() - params.len();
    let class = Type::class(op.map_or(&catalog.home, |op| &op.callable.class).clone());
    let types = std::iter::repeat_n(&class, receivers).chain(op.map_or(&[][..], |op| op.callable.erased_params()));
    let mut values = Vec::new();
    for (at, (arg, ty)) in scenario.args.iter().zip(types).enumerate() {
        let value = call::converted(&mut printer, arg, ty);
        let is_constant =
            matches!(arg.form, Form::Literal(_)) && (value.ty.as_ref() == Some(ty) || op.is_some() && !kept[at]);
        let is_short = op.is_some() && !kept[at] && value.text.len() <= LONGEST_INLINED;
        values.push(match at.checked_sub(receivers).map(|param| &params[param]) {
            _ if is_constant || is_short || printer.names.contains(&value.text) => value,
            None => printer.declare(value),
            Some(name) => {
                printer.run(format!("{} {name} = {};", printer.name(ty), value.text));
                Java::primary(name.clone(), Some(ty.clone()))
            }
        });
    }
    let mut args = Vec::from_iter(values.iter().map(Java::as_operand));
    let receiver = args.drain(..receivers).next();
    let call = op.map(|op| call::invocation(&mut printer, op, &[], values).text);
    export::WrittenCall { statements: printer.statements, receiver, args, call }
}
