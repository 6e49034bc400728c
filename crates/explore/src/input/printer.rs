//! Gathers the Java of one scenario: its statements, the names of its variables, and what must be undone afterwards.

use super::forms::id_among;
use super::observers::Subject;
use super::{Catalog, Node, Scenario, TypeId};
use java::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// For a reader: with simple names, and without what only serves to watch the call.
    Short,
    /// With a cast only where an overload needs one.
    Plain,
    /// Every argument is cast to its erased type, which leaves javac nothing to infer, and nothing is left to luck.
    Cast,
}

#[derive(Clone)]
pub struct Java {
    pub text: String,
    /// Erased. `None` for null and for a lambda, which take their type from their place.
    pub ty: Option<Type>,
    /// A dot may follow it with no parentheses.
    pub is_primary: bool,
}

pub struct Printer<'p, 'a> {
    pub catalog: &'p Catalog<'a>,
    pub scenario: &'p Scenario,
    pub style: Style,
    /// What the clean-up needs, and so must come before the `try`.
    pub opening: Vec<String>,
    pub statements: Vec<String>,
    pub clean_up: Vec<String>,
    pub needs_mockito: bool,
    /// The call throws in both versions, and the witness goes on after it.
    pub catches: bool,
    /// The call may end the JVM.
    pub traps_exit: bool,
    /// The list in which callbacks note their calls, and whether it is for suppliers.
    pub log: Option<(String, bool)>,
    /// The double and the stub whose answer is looked at afterwards, and its variable.
    pub kept_answer: Option<(u8, usize, String)>,
    pub locals: Vec<Option<Java>>,
    pub names: Vec<String>,
    /// How often each label occurs.
    label_uses: Vec<usize>,
    labelled: Vec<Option<Java>>,
    watched: Vec<&'p Node>,
    watched_names: Vec<(u8, String)>,
    folder: Option<String>,
}

impl Java {
    pub fn primary(text: String, ty: Option<Type>) -> Java {
        Java { text, ty, is_primary: true }
    }

    pub fn as_operand(&self) -> String {
        if self.is_primary { self.text.clone() } else { format!("({})", self.text) }
    }
}

pub fn quoted(text: &str) -> String {
    spec::Literal::String(text.encode_utf16().collect()).to_string()
}

impl<'p, 'a> Printer<'p, 'a> {
    pub fn new(catalog: &'p Catalog<'a>, scenario: &'p Scenario, style: Style) -> Self {
        let labels = usize::from(jvm::Encoder::MOST_SHARED);
        let mut label_uses = vec![0; labels];
        scenario.nodes().iter().filter_map(|node| node.label).for_each(|label| label_uses[usize::from(label)] += 1);
        Printer {
            catalog,
            scenario,
            style,
            opening: Vec::new(),
            statements: Vec::new(),
            clean_up: Vec::new(),
            needs_mockito: false,
            catches: false,
            traps_exit: false,
            log: None,
            kept_answer: None,
            locals: Vec::new(),
            names: Vec::new(),
            label_uses,
            labelled: vec![None; labels],
            watched: scenario.watched(),
            watched_names: Vec::new(),
            folder: None,
        }
    }

    pub fn is_short(&self) -> bool {
        self.style == Style::Short
    }

    pub fn run(&mut self, statement: String) {
        self.statements.push(statement);
    }

    /// A statement that a reader can do without.
    pub fn plumb(&mut self, statement: String) {
        self.statements.extend((!self.is_short()).then_some(statement));
    }

    pub fn clean_up(&mut self, statement: String) {
        self.clean_up.splice(..0, (!self.is_short()).then_some(statement));
    }

    pub fn open(&mut self, opening: String, closing: String) {
        self.opening.push(opening);
        self.clean_up(closing);
    }

    /// Gives one of the JVM's settings another value until the witness ends.
    pub fn swap(&mut self, class: &str, getter: &str, setter: &str, value: &str) {
        if !self.is_short() {
            let usual = self.fresh_name(&format!("usual{}", spec::simple_name(class)));
            self.open(format!("{class} {usual} = {getter};"), format!("{setter}({usual});"));
            self.run(format!("{setter}({value});"));
        }
    }

    /// What stands before the name of one of Mockito's methods.
    pub fn mockito(&mut self) -> &'static str {
        self.needs_mockito = true;
        if self.is_short() { "" } else { "org.mockito.Mockito." }
    }

    /// The variable of the scenario's temporary folder.
    pub fn folder(&mut self) -> String {
        if self.folder.is_none() {
            let folder = self.fresh_name("folder");
            self.plumb(format!("java.nio.file.Path {folder} = java.nio.file.Files.createTempDirectory(\"mantic\");"));
            self.folder = Some(folder);
        }
        self.folder.clone().unwrap_or_default()
    }

    pub fn class(&self, name: &str) -> String {
        self.name(&Type::class(name))
    }

    pub fn name_of(&self, ty: TypeId) -> String {
        self.name(self.catalog.ty(ty))
    }

    pub fn name(&self, ty: &Type) -> String {
        let name = self.catalog.api.source_name(ty);
        let package_length =
            name.split('.').take_while(|part| part.starts_with(char::is_lowercase)).map(|part| part.len() + 1).sum();
        match name.get(..package_length) {
            Some(package) if self.is_short() || package == "java.lang." => name[package_length..].to_owned(),
            _ => name,
        }
    }

    pub fn fresh_name(&mut self, stem: &str) -> String {
        let numbered = (1..).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}{n}") });
        // A variable would hide a package of the same name.
        let is_free = |name: &String| {
            !self.names.contains(name)
                && !spec::is_reserved(name)
                && (self.style == Style::Short || !self.catalog.is_package_root(name))
        };
        let name = { numbered }.find(is_free).expect("numbers do not run out");
        self.names.push(name.clone());
        name
    }

    /// For a name whose scope has ended.
    pub fn release_name(&mut self, name: &str) {
        self.names.retain(|known| known != name);
    }

    /// The last word of the type's name.
    pub fn name_for(&mut self, ty: &Type) -> String {
        let class = ty
            .class_name()
            .map_or(if matches!(ty, Type::Prim(_)) { "value" } else { "array" }, |name| spec::simple_name(name));
        let word = class.rfind(char::is_uppercase).map(|start| &class[start..]).filter(|word| word.len() > 2);
        self.fresh_name(&word.unwrap_or(class).to_lowercase())
    }

    /// A variable with a raw type, on which any call compiles.
    pub fn declare(&mut self, value: Java) -> Java {
        if self.names.contains(&value.text) {
            return value;
        }
        let ty = value.ty.unwrap_or_else(Type::object);
        let name = self.name_for(&ty);
        let declared = if self.catalog.api.is_nameable(&ty) { self.name(&ty) } else { "var".into() };
        self.run(format!("{declared} {name} = {};", value.text));
        Java::primary(name, Some(ty))
    }

    /// With a cast where the value would otherwise have no type, as a lambda has none.
    pub fn variable(&mut self, node: &Node) -> Java {
        let value = self.node(node);
        let ty = value.ty.clone().or_else(|| Some(self.catalog.ty(node.slot).clone()));
        self.declare(Java { ty, ..value })
    }

    pub fn typed(&self, text: String, node: &Node) -> Java {
        Java::primary(text, self.catalog.type_of(node).map(|ty| self.catalog.ty(ty).clone()))
    }

    pub fn cast(&self, value: Java, ty: &Type) -> Java {
        if !self.catalog.api.is_nameable(ty) {
            return value;
        }
        let operand = if value.text.starts_with('-') { value.as_operand() } else { value.text };
        Java { text: format!("({}) {operand}", self.name(ty)), ty: Some(ty.clone()), is_primary: false }
    }

    pub fn local(&self, index: u8) -> Java {
        let known = self.locals.get(usize::from(index)).cloned().flatten();
        known.unwrap_or_else(|| Java::primary("null".into(), None))
    }

    pub fn with_locals<T>(&mut self, locals: Vec<Option<Java>>, print: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.locals, locals);
        let printed = print(self);
        self.locals = outer;
        printed
    }

    pub fn node(&mut self, node: &Node) -> Java {
        let label = node.label.map(usize::from).filter(|&label| self.label_uses[label] > 1);
        if let Some(known) = label.and_then(|label| self.labelled[label].clone()) {
            return known;
        }
        let mut value = node.form.inner().print(self, node);
        if label.is_some() || !node.steps.is_empty() {
            value = self.declare(value);
        }
        for step in &node.steps {
            let statement = step.print_as_step(self, &value);
            self.run(statement);
        }
        if let Some(label) = label {
            self.labelled[label] = Some(value.clone());
        }
        value
    }

    /// Statements that use a member which is not public.
    pub fn reflectively(&mut self, stem: &str, lookup: &str, usage: &str) -> String {
        let name = self.fresh_name(stem);
        format!("var {name} = {lookup}; {name}.setAccessible(true); {name}.{usage};")
    }

    pub fn id_of(&self, node: &Node) -> u8 {
        id_among(&self.watched, node)
    }

    /// Notes what stands for a watched value.
    pub fn watch(&mut self, node: &Node, name: String) -> Java {
        self.watched_names.push((self.id_of(node), name.clone()));
        self.typed(name, node)
    }

    pub fn watched(&self, id: &str) -> String {
        self.watched_names
            .iter()
            .find(|(known, _)| known.to_string() == id)
            .map_or("null".into(), |(_, name)| name.clone())
    }

    /// The value of a double's stub.
    pub fn answer(&mut self, value: &Node, (double, stub): (u8, usize)) -> Java {
        if self.kept_answer.as_ref().is_none_or(|kept| (kept.0, kept.1) != (double, stub)) {
            return self.node(value);
        }
        let variable = self.variable(value);
        self.kept_answer = Some((double, stub, variable.text.clone()));
        variable
    }

    /// The statement by which a callback notes its call, if the witness looks at such calls.
    pub fn log_call(&self, node: &Node, name: &str, arguments: &[String], is_supplier: bool) -> String {
        let log =
            self.log.as_ref().filter(|(_, of_suppliers)| *of_suppliers == is_supplier && self.id_of(node) != u8::MAX);
        let entry = [&[quoted(name)], arguments].concat().join(", ");
        log.filter(|_| !self.is_short())
            .map(|(calls, _)| format!("{calls}.add(new Object[] {{{entry}}}); "))
            .unwrap_or_default()
    }

    /// Evaluates the subject and drops its value. Only a call can stand by itself.
    pub fn statement(&mut self, subject: &Subject) -> String {
        let text = &subject.java.text;
        match subject.java.is_primary && text.ends_with(')') {
            true => format!("{text};"),
            false => format!("Object {} = {text};", self.fresh_name("unused")),
        }
    }

    /// Makes the call. Gives the array that holds the exit status, if it may exit.
    pub fn call(&mut self, subject: &Subject) -> Option<String> {
        let mut statement = self.statement(subject);
        let status = (self.traps_exit && !self.is_short()).then(|| self.fresh_name("status"));
        if let Some(status) = &status {
            let (mockito, [runtime, statics, call]) =
                (self.mockito(), ["runtime", "statics", "call"].map(|it| self.fresh_name(it)));
            self.run(format!("Integer[] {status} = {{null}}; Runtime {runtime} = {mockito}spy(Runtime.getRuntime());"));
            let exit = format!("{call} -> {{ {status}[0] = {call}.getArgument(0); throw new Error(); }}");
            self.run(format!("{mockito}doAnswer({exit}).when({runtime}).exit({mockito}anyInt());"));
            statement = format!(
                "try (var {statics} = {mockito}mockStatic(Runtime.class, {mockito}CALLS_REAL_METHODS)) {{ \
                 {statics}.when(Runtime::getRuntime).thenReturn({runtime}); {statement} }} \
                 catch (Error exited) {{ if ({status}[0] == null) throw exited; }}"
            );
        }
        self.run(if self.catches { caught(&statement) } else { statement });
        status
    }
}

pub fn caught(statements: &str) -> String {
    format!("try {{ {statements} }} catch (Throwable thrown) {{ }}")
}
