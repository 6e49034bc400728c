//! An object as a framework builds it: by a constructor, injected fields and setters, and `@PostConstruct`. The two
//! versions may want their dependencies in different ways. So may a record's constructor, when a component came or went.

use super::{CALL, Encoding, ValueForm};
use crate::api::{Api, Callee};
use crate::configuration;
use crate::input::literals::parsed;
use crate::input::printer::{Java, Printer, Style, quoted};
use crate::input::scenario::STATEMENT;
use crate::input::sources::Source;
use crate::input::{Catalog, Node, TypeId, makers};
use crate::odds;
use java::{Class, ClassPath, Method, Type};
use jvm::SymbolId;
use spec::Literal;
use std::sync::Arc;

const TAG: u8 = 21;
const MOST_NODES: usize = 200;
pub const INJECTING: [&str; 7] =
    ["Autowired", "ConfigProperty", "EJB", "Inject", "PersistenceContext", "Resource", "Value"];

#[derive(Clone, Debug)]
pub struct Bean {
    blueprint: Arc<Blueprint>,
    dependencies: Vec<Node>,
}

#[derive(Debug)]
pub struct Blueprint {
    ty: TypeId,
    needs: Vec<Need>,
    /// For the old version and the new, starting with the constructor.
    wirings: [Vec<Injection>; 2],
    /// No framework builds it, so its values may be null, and its other makers serve too.
    is_data: bool,
}

#[derive(Debug)]
struct Need {
    slot: TypeId,
    name: String,
    /// What the project's configuration gives it.
    configured: Option<Literal>,
    is_checked_for_null: bool,
}

#[derive(Debug)]
struct Injection {
    member: Callee,
    symbol: SymbolId,
    /// For each parameter, its dependency. `None` if only this version has its type.
    given: Vec<Option<usize>>,
    /// Such a parameter gets null rather than a double.
    is_data: bool,
}

impl PartialEq for Bean {
    fn eq(&self, other: &Bean) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint) && self.dependencies == other.dependencies
    }
}

pub const SOURCE: Source = Source {
    weight: |catalog, _, slot| 100 * u32::from(blueprint(catalog, slot).is_some()),
    make: |generator, slot, depth| {
        let blueprint = blueprint(generator.catalog, slot)?;
        // Beans may be injected into each other.
        (!generator.beans_in_making.contains(&blueprint.ty) && generator.nodes_made < MOST_NODES).then_some(())?;
        generator.beans_in_making.push(blueprint.ty);
        let has_checks = blueprint.needs.iter().any(|it| it.is_checked_for_null);
        let dependency =
            |need: &Need| match need.configured.clone().filter(|_| !generator.random.one_in(odds::UNCONFIGURED)) {
                Some(value) => Node::new(need.slot, value).required(),
                None if blueprint.is_data => {
                    let is_nullable = (!need.is_checked_for_null).then_some(has_checks);
                    generator.property(need.slot, &need.name, depth.saturating_sub(1), is_nullable)
                }
                None => generator.value(need.slot, depth.saturating_sub(1).max(1), false),
            };
        let dependencies = blueprint.needs.iter().map(dependency).collect();
        generator.beans_in_making.pop();
        let mut node = Node::new(slot, Bean { blueprint, dependencies });
        generator.add_steps(&mut node, depth);
        Some(node)
    },
};

/// Whether only a framework builds its objects right.
pub fn is_wired(catalog: &mut Catalog, slot: TypeId) -> bool {
    blueprint(catalog, slot).is_some_and(|it| !it.is_data)
}

/// `None` for a class whose objects a plain constructor builds as well.
fn blueprint(catalog: &mut Catalog, slot: TypeId) -> Option<Arc<Blueprint>> {
    if catalog.entry(slot).blueprint.is_none() {
        catalog.entry_mut(slot).blueprint = Some(draw_up(catalog, slot).map(Arc::new));
    }
    catalog.entry(slot).blueprint.clone()?
}

fn draw_up(catalog: &mut Catalog, slot: TypeId) -> Option<Blueprint> {
    let (api, ty) = (catalog.api, catalog.ty(slot).clone());
    let name = ty.class_name().filter(|name| api.new.is_own(name) && api.is_nameable(&ty))?;
    let class = api.new.class(name).filter(|class| !class.access.is_abstract() && !class.access.is_enum())?;
    let [old, new] = [members(&api.old, &*api.old.class(name)?)?, members(&api.new, &class)?];
    let has_constructor = api.callables(name).iter().any(|it| it.is_constructor());
    let is_frameworks = class.is_managed()
        || (class.annotation("", &["Entity"]).is_some()
            && api.sources(name).iter().all(|it| it.callable.has_receiver()));
    let is_data = old.len() + new.len() == 2 && (has_constructor || !is_frameworks);
    let [old, new] =
        if is_data { resized_constructors(api, name)?.map(|it| vec![Callee::Method(it)]) } else { [old, new] };
    let mut needs = Vec::new();
    let wirings = [(&api.old, old), (&api.new, new)].map(|(version, members)| {
        let mut taken = Vec::new();
        members.into_iter().map(|member| injection(catalog, version, member, &mut needs, &mut taken, is_data)).collect()
    });
    Some(Blueprint { ty: catalog.type_id(&ty), needs, wirings, is_data })
}

/// The widest constructor of each version, if one has taken the other's place and only has more parameters.
fn resized_constructors(api: &Api, class: &str) -> Option<[Arc<Method>; 2]> {
    let [old, new] = [api.old.class(class)?, api.new.class(class)?];
    let widest = |class: &Class| {
        let is_offered = |it: &&Arc<Method>| it.is_constructor() && it.access.is_public() && !it.access.is_synthetic();
        class.methods.iter().filter(is_offered).max_by_key(|it| it.params.len()).cloned()
    };
    let both = [widest(&old)?, widest(&new)?];
    let mut by_width = both.clone();
    by_width.sort_by_key(|it| it.params.len());
    let named =
        |it: &Method| Some(Vec::from_iter(it.param_names.clone()?.iter().cloned().zip(it.params.iter().cloned())));
    let is_kept = [&old, &new].iter().all(|it| it.method("<init>", &by_width[0].descriptor).is_some());
    let is_inner = new.outer.is_some() && !new.access.is_static();
    let (fewer, more) = (named(&by_width[0])?, named(&by_width[1])?);
    (!is_kept && !is_inner && fewer.iter().all(|it| more.contains(it))).then_some(both)
}

fn key(method: &Method) -> String {
    format!("{}{}", method.name, method.descriptor)
}

/// What a framework would call and set, in its order.
fn members(version: &ClassPath, class: &Class) -> Option<Vec<Callee>> {
    let constructors = class.methods.iter().filter(|it| it.is_constructor() && !it.access.is_synthetic());
    let rank =
        |it: &&Arc<Method>| (class.annotation(&key(it), &INJECTING).is_some(), it.params.is_empty(), it.params.len());
    let mut members = vec![Callee::Method(constructors.max_by_key(rank)?.clone())];
    let owners = version.supertypes(&class.name);
    let owners: Vec<_> =
        owners.iter().rev().filter(|it| version.is_own(it)).filter_map(|it| version.class(it)).collect();
    for owner in &owners {
        let fields = owner.fields.iter().filter(|it| !it.access.is_static() && !it.access.is_final());
        members
            .extend(fields.filter(|it| owner.annotation(&it.name, &INJECTING).is_some()).cloned().map(Callee::Field));
    }
    for (owner, annotations) in
        [&INJECTING[..], &["PostConstruct"]].into_iter().flat_map(|it| owners.iter().map(move |owner| (owner, it)))
    {
        let methods = owner.methods.iter().filter(|it| !it.is_constructor() && !it.access.is_static());
        members.extend(
            methods.filter(|it| owner.annotation(&key(it), annotations).is_some()).cloned().map(Callee::Method),
        );
    }
    Some(members)
}

/// Both versions get the same dependency wherever they want the same type, by the same name if there are several.
fn injection(
    catalog: &mut Catalog,
    version: &ClassPath,
    member: Callee,
    needs: &mut Vec<Need>,
    taken: &mut Vec<usize>,
    is_data: bool,
) -> Injection {
    let (owner, wanted): (_, Vec<(&Type, &Type, String, _)>) = match &member {
        Callee::Field(field) => {
            (&field.owner, vec![(&field.ty, &field.erased, field.name.to_string(), (field.name.to_string(), None))])
        }
        Callee::Method(method) => {
            let name = |at: usize| method.param_names.as_ref().map_or(String::new(), |names| names[at].to_string());
            let params = method.params.iter().zip(&method.erased_params).enumerate();
            (&method.owner, params.map(|(at, (ty, erased))| (ty, erased, name(at), (key(method), Some(at)))).collect())
        }
    };
    let class = version.class(owner);
    let checked = if let Callee::Method(method) = &member { version.checked_for_null(method) } else { Vec::new() };
    let mut need = |(ty, erased, name, (member, param)): (&Type, &Type, String, (String, Option<usize>))| {
        catalog.api.is_nameable(erased).then_some(())?;
        let is_concrete = ty.substitute(&|_| Some(Type::object())) == *ty;
        let slot = catalog.type_id(if is_concrete { ty } else { erased });
        let slot = if is_data { slot } else { makers::injected(catalog, slot) };
        let is_value = erased.class_name().is_none_or(|it| it.starts_with("java.lang."));
        let free = || (0..needs.len()).filter(|at| needs[*at].slot == slot && !taken.contains(at));
        let known = free().find(|at| needs[*at].name == name).or(free().next().filter(|_| !is_value));
        taken.push(known.unwrap_or(needs.len()));
        if known.is_none() {
            let annotation =
                class.as_ref().and_then(|it| it.annotation_at(&member, param, &["Value", "ConfigProperty"]));
            let configured = annotation.and_then(|it| configured(version, it)).and_then(|text| parsed(erased, &text));
            let is_checked_for_null = checked.iter().any(|it| **it == name);
            needs.push(Need { slot, name, configured, is_checked_for_null });
        }
        taken.last().copied()
    };
    let given = wanted.into_iter().map(&mut need).collect();
    Injection { symbol: catalog.symbol_of(&owner.clone(), &member), member, given, is_data }
}

/// The value for `@Value("${key:default}")` or `@ConfigProperty(defaultValue = "…", name = "key")`.
fn configured(version: &ClassPath, annotation: &str) -> Option<String> {
    let between = |start: &str, end: char| annotation.split_once(start)?.1.split(end).next();
    let (key, default) = match between("${", '}') {
        Some(placeholder) => {
            placeholder.split_once(':').map_or((placeholder, None), |(key, default)| (key, Some(default)))
        }
        None => (between("name = \"", '"')?, between("defaultValue = \"", '"')),
    };
    let default = default.filter(|it| !configuration::may_be_secret(key, it));
    configuration::value_of(version, key).or(default.map(str::to_owned))
}

impl Injection {
    fn arguments(&self, printer: &mut Printer, values: &[Java]) -> Vec<String> {
        let argument = |(given, ty): (&Option<usize>, &Type)| match given {
            Some(at) => values[*at].text.clone(),
            None if self.is_data => "null".into(),
            None => format!("{}mock({})", printer.mockito(), class_literal(printer, ty)),
        };
        self.given.iter().zip(self.types()).map(argument).collect()
    }

    fn types(&self) -> &[Type] {
        match &self.member {
            Callee::Field(field) => std::slice::from_ref(&field.erased),
            Callee::Method(method) => &method.erased_params,
        }
    }

    fn type_list(&self, printer: &Printer) -> Vec<String> {
        self.types().iter().map(|ty| class_literal(printer, ty)).collect()
    }

    /// For all but the constructor.
    fn print(&self, printer: &mut Printer, bean: &str, values: &[Java], is_in_both: bool) {
        let arguments = self.arguments(printer, values).join(", ");
        let (owner, name, is_public) = match &self.member {
            Callee::Field(field) => (&field.owner, &field.name, field.access.is_public()),
            Callee::Method(method) => (&method.owner, &method.name, method.access.is_public()),
        };
        let owner = class_literal(printer, &Type::class(owner.clone()));
        let statement = match &self.member {
            Callee::Field(_) if printer.style == Style::Short => format!("{bean}.{name} = {arguments};"),
            Callee::Method(_) if printer.style == Style::Short || (is_public && is_in_both) => {
                format!("{bean}.{name}({arguments});")
            }
            Callee::Field(_) => printer.reflectively(
                "field",
                &format!("{owner}.getDeclaredField({})", quoted(name)),
                &format!("set({bean}, {arguments})"),
            ),
            Callee::Method(_) => {
                let lookup = [vec![quoted(name)], self.type_list(printer)].concat().join(", ");
                printer.reflectively(
                    "method",
                    &format!("{owner}.getDeclaredMethod({lookup})"),
                    &format!("invoke({bean}, new Object[] {{{arguments}}})"),
                )
            }
        };
        let lack =
            if matches!(self.member, Callee::Field(_)) { "NoSuchFieldException" } else { "NoSuchMethodException" };
        match is_in_both || printer.style == Style::Short {
            true => printer.run(statement),
            false => printer.run(format!("try {{ {statement} }} catch ({lack} inOtherVersion) {{ }}")),
        }
    }
}

fn class_literal(printer: &Printer, ty: &Type) -> String {
    match printer.catalog.api.is_nameable(ty) {
        true => format!("{}.class", printer.name(ty)),
        false => format!("Class.forName({})", quoted(&ty.type_name())),
    }
}

impl Bean {
    fn construction(&self, printer: &mut Printer, values: &[Java]) -> String {
        let class = printer.name_of(self.blueprint.ty);
        let [old, new] = self.blueprint.wirings.each_ref().map(|wiring| &wiring[0]);
        let is_public = |it: &Injection| matches!(&it.member, Callee::Method(method) if method.access.is_public());
        if printer.style == Style::Short || (old.symbol == new.symbol && is_public(old) && is_public(new)) {
            return format!("new {class}({})", new.arguments(printer, values).join(", "));
        }
        let (constructor, arguments) = (printer.fresh_name("constructor"), printer.fresh_name("arguments"));
        let [old, new] = [old, new].map(|it| {
            let (types, values) = (it.type_list(printer).join(", "), it.arguments(printer, values).join(", "));
            format!("{constructor} = {class}.class.getDeclaredConstructor({types}); {arguments} = new Object[] {{{values}}};")
        });
        printer.run(format!("java.lang.reflect.Constructor<{class}> {constructor}; Object[] {arguments};"));
        printer.run(if old == new {
            new
        } else {
            format!("try {{ {new} }} catch (ReflectiveOperationException inOldVersion) {{ {old} }}")
        });
        printer.run(format!("{constructor}.setAccessible(true);"));
        format!("{constructor}.newInstance({arguments})")
    }
}

impl ValueForm for Bean {
    fn type_of(&self, _: &Catalog, _: TypeId) -> Option<TypeId> {
        Some(self.blueprint.ty)
    }

    fn cost(&self, _: &Catalog, _: TypeId) -> u64 {
        CALL + STATEMENT
    }

    fn encode(&self, out: &mut Encoding, _: u8) {
        out.code.byte(TAG);
        out.nodes(self.dependencies.iter());
        for wiring in &self.blueprint.wirings {
            out.code.list(wiring.len());
            for Injection { symbol, given, is_data, .. } in wiring {
                out.code.symbol(*symbol).list(given.len());
                given.iter().for_each(|at| _ = out.code.int(at.map_or(-1 - i32::from(*is_data), |at| at as i32)));
            }
        }
    }

    fn print(&self, printer: &mut Printer, node: &Node) -> Java {
        let value = |it: &Node| if it.literal().is_some() { printer.node(it) } else { printer.variable(it) };
        let values: Vec<_> = self.dependencies.iter().map(value).collect();
        let construction = self.construction(printer, &values);
        let bean = printer.typed(construction, node);
        let [old, new] = self.blueprint.wirings.each_ref().map(|wiring| &wiring[1..]);
        let bean = if old.is_empty() && new.is_empty() { bean } else { printer.declare(bean) };
        let is_among = |all: &[Injection], it: &Injection| all.iter().any(|other| other.symbol == it.symbol);
        let mut all: Vec<_> = old.iter().filter(|it| !is_among(new, it)).chain(new).collect();
        all.sort_by_key(|it| it.given.is_empty());
        all.into_iter().for_each(|it| it.print(printer, &bean.text, &values, is_among(old, it) && is_among(new, it)));
        bean
    }

    fn each_part<'n>(&'n self, visitor: &mut dyn FnMut(&'n Node)) {
        self.dependencies.iter().for_each(visitor);
    }

    fn each_part_mut<'n>(&'n mut self, visitor: &mut dyn FnMut(&'n mut Node)) {
        self.dependencies.iter_mut().for_each(visitor);
    }
}
