//! Prints a call of a handler that takes more parameters in one version than in the other.

use crate::api::Callable;
use crate::input::printer::{Java, Printer, quoted};
use java::Type;

/// `wide` has them all, and `args` starts with the receiver.
pub fn invocation(printer: &mut Printer, wide: &Callable, extra: &[u8], args: &[Java]) -> Java {
    const HANDLES: &str = "java.lang.invoke.MethodHandles";
    let (class, handler) = (printer.class(&wide.class), printer.fresh_name("handler"));
    let types = Vec::from_iter(wide.erased_params().iter().map(|ty| format!("{}.class", printer.name(ty))));
    let lookup = |left_out: &[u8]| {
        let kept = (0..).zip(&types).filter(|(at, _)| !left_out.contains(at)).map(|(_, ty)| format!(", {ty}"));
        let method = format!("{class}.class.getMethod({}{})", quoted(wide.name()), String::from_iter(kept));
        format!("{HANDLES}.lookup().unreflect({method})")
    };
    let passing_over =
        |handle, &at: &u8| format!("{HANDLES}.dropArguments({handle}, {}, {})", at + 1, types[usize::from(at)]);
    let (wide_handle, narrow_handle) = (lookup(&[]), extra.iter().fold(lookup(extra), passing_over));
    printer.run(format!("java.lang.invoke.MethodHandle {handler};"));
    printer.run(format!(
        "try {{ {handler} = {wide_handle}; }} catch (NoSuchMethodException inOtherVersion) {{ {handler} = {narrow_handle}; }}"
    ));
    let args = Vec::from_iter(args.iter().map(|it| &*it.text)).join(", ");
    let call = Java::primary(format!("{handler}.invokeWithArguments(new Object[] {{{args}}})"), Some(Type::object()));
    wide.erased_result().map_or(call.clone(), |ty| printer.cast(call, &ty))
}
