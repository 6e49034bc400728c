//! Writes inputs for the worker.

use super::{Call, Catalog, Form, Node, Scenario};
use java::Name;
use jvm::{Cases, Encoder};

impl Catalog<'_> {
    pub fn encode<'i>(&self, inputs: impl IntoIterator<Item = &'i Scenario>) -> Cases {
        let mut cases = Cases::default();
        for input in inputs {
            let code = cases.push();
            code.case(input.member.map(|op| self.op(op).symbol), input.args.len());
            input.args.iter().for_each(|arg| self.write(arg, code));
            let typed = input.follow_ups.iter().map(|it| (it, self.root_type(input, it.root)));
            code.follow_ups(input.follow_ups.len() as u8);
            for (follow_up, ty) in typed {
                code.follow_up(follow_up.root);
                match ty {
                    Some(ty) => self.write(&follow_up.to_node(ty, self), code),
                    None => code.local(follow_up.root),
                }
            }
        }
        cases
    }

    pub fn write(&self, node: &Node, code: &mut Encoder) {
        if let Some(label) = node.label {
            code.share(label);
        }
        if self.stands_in_for_jdk(node) {
            code.lawful();
        }
        if !node.steps.is_empty() {
            code.steps();
        }
        match &node.form {
            Form::Literal(literal) => code.literal(literal),
            Form::Class(ty) => code.class_literal(self.entry(*ty).symbol),
            Form::Array { element, items } => {
                code.array(self.entry(*element).symbol, items.len());
                items.iter().for_each(|item| self.write(item, code));
            }
            Form::Call(call) => {
                let op = self.op(call.op);
                if let Some(result) = op.result.filter(|_| op.downcast.is_some()) {
                    code.cast(self.entry(result).symbol);
                }
                self.write_call(call, false, code);
            }
            Form::Lambda { interface, body } => {
                code.lambda(self.entry(*interface).symbol);
                self.write(body, code);
            }
            Form::StandIn { interface, methods, answers } => {
                code.stand_in(self.entry(*interface).symbol, methods);
                answers.iter().for_each(|answer| self.write(answer, code));
            }
            Form::Local(index) => code.local(*index),
        }
        if !node.steps.is_empty() {
            code.list(node.steps.len());
            node.steps.iter().for_each(|step| self.write_call(step, true, code));
        }
    }

    /// It builds an object with other code than the explored class's, for a place that asks for a type of the JDK.
    fn stands_in_for_jdk(&self, node: &Node) -> bool {
        let Form::Call(call) = &node.form else { return false };
        let maker = &self.op(call.op).callable.class;
        let is_jdk = |class: &Name| class.starts_with("java.");
        !is_jdk(maker)
            && self.ty(node.slot).class_name().is_some_and(is_jdk)
            && !node.any(&|part| matches!(part.form, Form::Local(_)))
            && !self.api.is_subclass(maker, &self.home)
    }

    fn write_call(&self, call: &Call, is_step: bool, code: &mut Encoder) {
        code.call(self.op(call.op).symbol, call.args.len() + usize::from(is_step));
        if is_step {
            code.local(0);
        }
        call.args.iter().for_each(|arg| self.write(arg, code));
    }
}
