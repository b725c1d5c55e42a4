//! Finds the kernel and the variables that the options name.

use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::{Function, Global, Value, View};

/// Without a name, the module's only kernel.
pub fn kernel<'a>(view: View<'a>, name: Option<&str>) -> Fallible<Function<'a>> {
    let kernels: Vec<_> = view.definitions().filter(|f| f.is_kernel()).map(|f| *f).collect();
    let by_symbol =
        name.and_then(|name| view.function(symbol(name))).filter(|f| !f.is_declaration());
    let found = match (name, &kernels[..]) {
        (Some(name), _) => by_symbol.map_or_else(|| named("kernel", name, &kernels), |f| Ok(*f))?,
        (None, &[only]) => only,
        (None, []) => return Err(error!("there is no kernel")),
        (None, _) => {
            let error = error!("there are several kernels").help("choose one with --kernel NAME");
            return Err(listing(error, "kernel", &kernels));
        }
    };
    found.as_function().ok_or_else(|| error!("a kernel is a function"))
}

pub fn variable<'a>(view: View<'a>, name: &str) -> Fallible<Global<'a>> {
    let is_for_host = |global: &Global<'a>| matches!(global.address_space(), 1 | 2 | 4);
    let is_named = |global: &Global<'a>| {
        !global.is_optional()
            && !["llvm.", "__hip", "."].iter().any(|it| global.name().starts_with(it))
    };
    let variables: Vec<_> =
        view.globals().filter(is_for_host).filter(is_named).map(|g| *g).collect();
    let by_symbol = view.global(symbol(name)).filter(|g| is_for_host(g) || g.address_space() == 0);
    let found = by_symbol.map_or_else(|| named("variable", name, &variables), |g| Ok(*g))?;
    found.as_global().ok_or_else(|| error!("`{name}` is no variable"))
}

/// A symbol may be given as IR writes it.
fn symbol(name: &str) -> &str {
    name.strip_prefix('@').unwrap_or(name)
}

fn named<'a>(kind: &str, name: &str, symbols: &[Value<'a>]) -> Fallible<Value<'a>> {
    let matching: Vec<_> = symbols.iter().copied().filter(|&it| plain_name(it) == name).collect();
    match matching[..] {
        [only] => Ok(only),
        [] => Err(listing(error!("there is no {kind} named `{name}`"), kind, symbols)),
        _ => Err(listing(error!("several {kind}s are named `{name}`"), kind, &matching)
            .help("name one by its symbol")),
    }
}

fn listing(error: Diagnostic, kind: &str, symbols: &[Value<'_>]) -> Diagnostic {
    let describe = |symbol: &Value<'_>| match (symbol.source_name(), symbol.name()) {
        (source, own) if source == own => format!("`{own}`"),
        // Messages demangle every symbol but those that are written as in IR.
        (source, own) => format!("`{source}` (@{own})"),
    };
    match symbols.iter().map(describe).collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => error.note(format!("the module has no {kind}s")),
        list => error.note(format!("the {kind}s are {list}")),
    }
}

/// With its namespaces, and without template arguments or the hash of a name of Rust's.
pub fn plain_name(symbol: Value<'_>) -> String {
    let mut depth = 0;
    let is_outside = |&letter: &char| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth == 0 && letter != '>'
    };
    let name: String = symbol.source_name().chars().filter(is_outside).collect();
    let is_hash = |hash: &str| hash.len() == 16 && hash.bytes().all(|it| it.is_ascii_hexdigit());
    let name = name.rsplit_once("::h").filter(|it| is_hash(it.1)).map_or(&*name, |it| it.0);
    name.trim_end_matches("::").replace("(anonymous namespace)::", "")
}
