//! Prints a call that leaves some of a Kotlin function's arguments to their defaults.

use crate::api::Callable;
use crate::input::printer::{Java, Printer, quoted};
use java::{Method, Type};

/// `bridge` takes the function's arguments, a mask of those to fill in, and null. Java can only call it by reflection.
pub fn invocation(printer: &Printer, callable: &Callable, bridge: &Method, args: &[Java]) -> Java {
    let (class, result) = (printer.class(&callable.class), callable.erased_result());
    if let Some(text) = as_kotlin(printer, &class, bridge, args).filter(|_| printer.is_short()) {
        return Java::primary(text, result);
    }
    let types = bridge.erased_params.iter().map(|ty| format!("{}.class", printer.name(ty)));
    let handle = match bridge.is_constructor() {
        true => format!("unreflectConstructor({class}.class.getConstructor({}))", Vec::from_iter(types).join(", ")),
        false => {
            let lookup = Vec::from_iter([quoted(&bridge.name)].into_iter().chain(types)).join(", ");
            format!("unreflect({class}.class.getMethod({lookup}))")
        }
    };
    let args = Vec::from_iter(args.iter().map(|it| &*it.text)).join(", ");
    let text = format!("java.lang.invoke.MethodHandles.lookup().{handle}.invokeWithArguments(new Object[] {{{args}}})");
    let call = Java::primary(text, Some(Type::object()));
    result.map_or(call.clone(), |ty| printer.cast(call, &ty))
}

/// With named arguments. `None` if the function's own parameters are not known.
fn as_kotlin(printer: &Printer, class: &str, bridge: &Method, args: &[Java]) -> Option<String> {
    let [values @ .., mask, _] = args else { return None };
    let (name, owner) = (bridge.name.trim_end_matches("$default"), printer.catalog.api.new.class(&bridge.owner)?);
    let receivers = |it: &Method| usize::from(!it.access.is_static() && !it.is_constructor());
    let is_function = |it: &Method| {
        *it.name == *name && bridge.erased_params.get(receivers(it)..values.len()) == Some(&it.erased_params[..])
    };
    let function = owner.methods.iter().find(|it| is_function(it))?;
    let (receiver, values) = values.split_at(receivers(function));
    let (mask, names) = (mask.text.parse::<i32>().ok()?, function.param_names.as_ref()?);
    // What an extension function extends has no bit.
    let extended = names.iter().take_while(|it| it.starts_with("$this")).count();
    let given = values.iter().zip(names).enumerate().filter_map(|(at, (value, name))| match at.checked_sub(extended) {
        None => Some(value.text.clone()),
        Some(bit) => (mask.checked_shr(bit as u32)? & 1 == 0).then(|| format!("{name} = {}", value.text)),
    });
    let target = receiver.first().map_or(class.into(), Java::as_operand);
    let callee = if bridge.is_constructor() { target } else { format!("{target}.{name}") };
    Some(format!("{callee}({})", Vec::from_iter(given).join(", ")))
}
