//! Questions about one method's code.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::code::{CallKind, Code, Literal, Op, SiteArgument};
use crate::flow::Flow;
use crate::{ClassPath, Constant, Method, Name, Type, jdk};

/// How many levels of callees are looked into.
const HELPER_LEVELS: usize = 2;

impl ClassPath {
    /// Its distinct literals and the classes that it tests for, in code order, without the likes of 0 and 1, which have opcodes of their own.
    pub fn constants(&self, method: &Method) -> Vec<Constant> {
        let mut constants = Distinct::default();
        self.with_code(method, |code| {
            let ops = code.ops.iter().filter(|op| !pushes_small_number(op));
            ops.for_each(|op| constants.extend(literals(op)));
        });
        constants.list
    }

    /// Its instructions and handlers in words, free of line numbers and of the constant pool's order.
    pub fn code_text(&self, method: &crate::MethodRef) -> Option<String> {
        let file = self.file(&method.owner)?;
        file.code(&method.name, &method.descriptor).map(|code| format!("{:?}{:?}", code.ops, code.handlers))
    }

    /// That of its first statement. `None` without code or debug data.
    pub fn first_line(&self, method: &Method) -> Option<u32> {
        self.with_code(method, |code| code.line_of(0))?
    }

    /// On which line, counted from its first, each stretch of its code lies. An edit that leaves the bytecode as it was
    /// usually shows here. `None` without debug data, and for a constructor, whose lines include the fields'.
    pub fn line_layout(&self, method: &Method) -> Option<Vec<i32>> {
        let lines = self.with_code(method, |code| code.lines.clone()).filter(|_| !method.is_constructor())?;
        let first = i32::from(lines.first()?.1);
        Some(lines.iter().map(|&(_, line)| i32::from(line) - first).collect())
    }

    /// The classes that the code of a class names, once for each instruction.
    pub fn mentions(&self, class: &str) -> Vec<Name> {
        let Some(file) = self.file(class) else { return Vec::new() };
        file.bodies.iter().flatten().flat_map(|code| &code.ops).filter_map(Op::class).cloned().collect()
    }

    /// The classes that it makes, itself or through private and static helpers; its own come first.
    pub fn instantiates(&self, method: &Method) -> Vec<Name> {
        let made = |op: &Op| if let Op::New(class) = op { Some(class.clone()) } else { None };
        self.gathered(method, &|helper| !helper.is_virtual() && !helper.is_constructor(), &made)
    }

    /// The static fields that it or its callees read, each as its class and its name; its own come first.
    pub fn static_fields_read(&self, method: &Method) -> Vec<(Name, Name)> {
        self.gathered(method, &|_| true, &|op| match op {
            Op::Get { field, is_static: true } => Some((field.owner.clone(), field.name.clone())),
            _ => None,
        })
    }

    /// What `pick` finds in a method, and then level by level in the callees that are helpers.
    fn gathered<T: PartialEq>(
        &self,
        method: &Method,
        is_helper: &dyn Fn(&Method) -> bool,
        pick: &dyn Fn(&Op) -> Option<T>,
    ) -> Vec<T> {
        let mut found = Vec::new();
        let mut helpers: Vec<Arc<Method>> = Vec::new();
        let mut scan = |method: &Method, helpers: &mut Vec<Arc<Method>>| {
            self.with_code(method, |code| {
                for op in &code.ops {
                    found.extend(pick(op).filter(|item| !found.contains(item)));
                    if let Op::Call { method, .. } = op
                        && !jdk::is_platform(&method.owner)
                    {
                        let callee = self.resolve(&method.owner, &method.name, &method.descriptor);
                        let is_new = |it: &Arc<Method>| !helpers.iter().any(|seen| Arc::ptr_eq(seen, it));
                        helpers.extend(callee.filter(|it| is_helper(it) && is_new(it)));
                    }
                }
            });
        };
        scan(method, &mut helpers);
        let mut scanned = 0;
        for _ in 0..HELPER_LEVELS {
            let level = helpers[scanned..].to_vec();
            scanned = helpers.len();
            level.iter().for_each(|helper| scan(helper, &mut helpers));
        }
        found
    }

    /// An optimistic guess that it writes no field, array or collection that it did not make.
    pub fn is_pure(&self, method: &Method) -> bool {
        let writes = self.writes(method, HELPER_LEVELS);
        let own_object = u32::from(method.is_constructor());
        writes.params & !own_object == 0 && !writes.elsewhere
    }

    /// Whether it returns a field and does nothing else.
    pub fn is_getter(&self, method: &Method) -> bool {
        self.with_code(method, |code| code.returned_field().is_some()) == Some(true)
    }

    /// Whether it seems to write a static field, or into what one holds.
    pub fn writes_static_state(&self, method: &Method) -> bool {
        self.writes(method, HELPER_LEVELS).elsewhere
    }

    fn writes(&self, method: &Method, levels: usize) -> Writes {
        let from_code = self.with_code(method, |code| {
            let flow = Flow::of(method, code);
            let mut writes = Writes::default();
            for (index, op) in code.ops.iter().enumerate() {
                let written = match op {
                    Op::Put { is_static, .. } => Writes { params: 1, elsewhere: *is_static },
                    Op::Call { method, kind } if jdk::is_platform(&method.owner) => {
                        Writes { params: jdk::written_operands(method, *kind), elsewhere: false }
                    }
                    Op::Call { method, .. } if levels > 0 => self
                        .resolve(&method.owner, &method.name, &method.descriptor)
                        .map_or_else(Writes::default, |callee| self.writes(&callee, levels - 1)),
                    _ => Writes { params: op.is_array_store().into(), elsewhere: false },
                };
                // A cache deep in a callee is seldom state that a caller can see.
                writes.elsewhere |= written.elsewhere && (levels == HELPER_LEVELS || op.callee().is_none());
                for (position, operand) in flow.operands(index).iter().enumerate().take(32) {
                    if written.params >> position & 1 != 0 && !operand.is_fresh() {
                        writes.params |= operand.params;
                        let is_static = |source: usize| matches!(code.ops[source], Op::Get { is_static: true, .. });
                        writes.elsewhere |= flow.sources(*operand).any(is_static);
                    }
                }
            }
            writes
        });
        from_code.unwrap_or_else(|| {
            let kind = if method.access.is_static() { CallKind::Static } else { CallKind::Virtual };
            let params = if self.is_jdk(&method.owner) { jdk::written_operands(&method.into(), kind) } else { 0 };
            Writes { params, elsewhere: false }
        })
    }

    pub(crate) fn with_code<T>(&self, method: &Method, read: impl FnOnce(&Code) -> T) -> Option<T> {
        self.file(&method.owner)?.code(&method.name, &method.descriptor).map(read)
    }
}

#[derive(Default)]
struct Writes {
    /// One bit for each parameter, with the receiver first.
    params: u32,
    /// Static state.
    elsewhere: bool,
}

/// Constants in the order of their first appearance.
#[derive(Default)]
pub(crate) struct Distinct {
    seen: FxHashSet<Literal>,
    pub list: Vec<Constant>,
}

impl Extend<Constant> for Distinct {
    fn extend<I: IntoIterator<Item = Constant>>(&mut self, constants: I) {
        self.list.extend(constants.into_iter().filter(|constant| self.seen.insert(Literal(constant.clone()))));
    }
}

pub(crate) fn pushes_small_number(op: &Op) -> bool {
    let Op::Push(Literal(constant)) = op else { return false };
    match *constant {
        Constant::Int(value) => (-1..=5).contains(&value),
        Constant::Long(value) => (0..=1).contains(&value),
        Constant::Float(value) => value.is_sign_positive() && [0.0, 1.0, 2.0].contains(&value),
        Constant::Double(value) => value.is_sign_positive() && [0.0, 1.0].contains(&value),
        Constant::String(_) | Constant::Class(_) => false,
    }
}

pub(crate) fn literals(op: &Op) -> Vec<Constant> {
    match op {
        Op::Push(Literal(constant)) => vec![constant.clone()],
        Op::InstanceOf(class) if !class.starts_with('[') => vec![Constant::Class(Type::class(class.clone()))],
        Op::Switch(switch) => switch.cases.iter().map(|&(key, _)| Constant::Int(key)).collect(),
        Op::Dynamic(site) if site.is_concatenation() || site.name.ends_with("Switch") => {
            let mut constants = Vec::new();
            for (position, argument) in site.arguments.iter().enumerate() {
                match argument {
                    // In a recipe, \1 and \2 stand for the arguments.
                    SiteArgument::Literal(Literal(Constant::String(recipe))) if position == 0 => {
                        let pieces = recipe.split(|unit| matches!(unit, 1 | 2)).filter(|piece| !piece.is_empty());
                        constants.extend(pieces.map(|piece| Constant::String(piece.into())));
                    }
                    SiteArgument::Literal(Literal(constant)) => constants.push(constant.clone()),
                    _ => {}
                }
            }
            constants
        }
        _ => Vec::new(),
    }
}
