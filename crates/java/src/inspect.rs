//! Questions about one method's code.

use std::sync::Arc;

use crate::code::{Code, Op};
use crate::{ClassPath, Field, Method, Name, jdk};

/// How many levels of callees are looked into.
pub(crate) const HELPER_LEVELS: usize = 2;

impl ClassPath {
    /// Its instructions and handlers in words, free of line numbers and of the constant pool's order. Stored
    /// acknowledgements hold a digest of this text, so it must stay as it is.
    pub fn code_text(&self, method: &crate::MethodRef) -> Option<String> {
        let file = self.file(&method.owner)?;
        let text =
            file.code(&method.name, &method.descriptor).map(|code| format!("{:?}{:?}", code.ops, code.handlers))?;
        Some(text.replace(", is_reference: true", "").replace(", is_reference: false", ""))
    }

    /// Equal for two methods whose code is the same but for the names of their lambdas.
    pub fn code_outline(&self, method: &Method) -> Option<String> {
        let all = self.with_lambdas(method);
        let text: String = all.iter().map(|it| self.code_text(&it.into())).collect::<Option<_>>()?;
        Some(all[1..].iter().fold(text, |text, lambda| text.replace(&format!("{:?}", lambda.name), "")))
    }

    fn with_lambdas(&self, method: &Method) -> Vec<Method> {
        let (mut all, mut scanned) = (vec![method.clone()], 0);
        while let Some(maker) = all.get(scanned) {
            let named = |code: &Code| Vec::from_iter(code.ops.iter().flat_map(Op::methods).map(|(it, _)| it.clone()));
            for it in self.with_code(maker, named).into_iter().flatten().filter(|it| it.name.contains("lambda")) {
                let body = self.resolve(&it.owner, &it.name, &it.descriptor).filter(|it| it.is_lambda());
                all.extend(body.filter(|it| !all.iter().any(|known| known.name == it.name)).as_deref().cloned());
            }
            scanned += 1;
        }
        all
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

    /// As [`Self::static_fields_read`], with those that it sets.
    pub fn static_fields_used(&self, method: &Method) -> Vec<(Name, Name)> {
        self.gathered(method, &|_| true, &|op| match op {
            Op::Get { field, is_static: true } | Op::Put { field, is_static: true } => {
                Some((field.owner.clone(), field.name.clone()))
            }
            _ => None,
        })
    }

    /// The classes whose methods it calls, itself or through the project's own.
    pub fn classes_called_by(&self, method: &Method) -> Vec<Name> {
        self.gathered(method, &|helper| self.is_own(&helper.owner), &|op| Some(op.callee()?.owner.clone()))
    }

    /// The names of the instance fields that it or its lambdas read, and of the methods without arguments that they call.
    pub fn reads_of(&self, method: &Method) -> Vec<Name> {
        let names = |op: &Op| {
            let field = op.field().filter(|_| matches!(op, Op::Get { is_static: false, .. }));
            let getters = op.methods().map(|(it, _)| it).filter(|it| it.descriptor.starts_with("()"));
            Vec::from_iter(getters.chain(field).map(|it| it.name.clone()))
        };
        let of_code = |code: &Code| Vec::from_iter(code.ops.iter().flat_map(names));
        self.with_lambdas(method).iter().filter_map(|it| self.with_code(it, of_code)).flatten().collect()
    }

    /// Each method whose result it casts, with the class, as in `(User) session.getAttribute("user")`.
    pub fn casts_in(&self, method: &Method) -> Vec<(Name, Name)> {
        let cast = |ops: &[Op]| match ops {
            [call, Op::Cast(class)] if !class.starts_with('[') => Some((call.callee()?.name.clone(), class.clone())),
            _ => None,
        };
        let of_code = |code: &Code| Vec::from_iter(code.ops.windows(2).filter_map(cast));
        self.with_lambdas(method).iter().filter_map(|it| self.with_code(it, of_code)).flatten().collect()
    }

    /// The parameters for which Kotlin or Lombok has written a check for null.
    pub fn checked_for_null(&self, method: &Method) -> Vec<Name> {
        let names = |code: &Code| (0..code.ops.len()).filter_map(|at| code.name_checked_at(at)).collect();
        self.with_code(method, names).unwrap_or_default()
    }

    /// What its handlers catch. A `finally` catches `Throwable`.
    pub fn caught_by(&self, method: &Method) -> Vec<Name> {
        let caught = |code: &Code| Vec::from_iter(code.handlers.iter().map(|it| it.catches.clone()));
        self.with_code(method, caught)
            .into_iter()
            .flatten()
            .map(|it| it.unwrap_or("java.lang.Throwable".into()))
            .collect()
    }

    /// Whether some code of its class, or of a class nested with it, sets a private field.
    pub fn assigns(&self, field: &Field) -> bool {
        let outermost = field.owner.split('$').next().unwrap_or_default();
        let from = self.own_classes().partition_point(|class| *class.name < *outermost);
        let nest = self.own_classes()[from..].iter().take_while(|class| class.name.starts_with(outermost));
        let sets_it =
            |op: &Op| matches!(op, Op::Put { field: set, .. } if set.name == field.name && set.owner == field.owner);
        nest.filter_map(|class| self.file(&class.name))
            .any(|file| file.bodies.iter().flatten().flat_map(|code| &code.ops).any(sets_it))
    }

    /// One of its own resources.
    pub fn resource(&self, path: &str) -> Option<Vec<u8>> {
        self.own_entries.iter().find(|entry| entry.contains(path))?.read(path).ok()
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

    /// Whether it returns a field and does nothing else.
    pub fn is_getter(&self, method: &Method) -> bool {
        self.with_code(method, |code| code.returned_field().is_some()) == Some(true)
    }

    /// The field that such a method returns.
    pub fn field_of_getter(&self, method: &Method) -> Option<Name> {
        self.with_code(method, |code| Some(code.returned_field()?.name.clone()))?
    }

    pub(crate) fn with_code<T>(&self, method: &Method, read: impl FnOnce(&Code) -> T) -> Option<T> {
        self.file(&method.owner)?.code(&method.name, &method.descriptor).map(read)
    }
}
