//! Functions of floats within OpenCL's error bounds. Direct3D's own are coarser, and it has none
//! for doubles. The bodies are libclc's, which the build script puts into the binary.

mod edges;
mod functions;
mod gamma;
mod normal;
mod without_doubles;

pub use without_doubles::fused_multiply_add;

use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, Function, Intrinsic, Module, Rewrite, Type, Value, Values};

static BITCODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/math.bc"));
/// Keeps the library's names apart from the module's.
const PREFIX: &str = "libclc.";

/// Leaves: no transcendental intrinsic of doubles, and a body for each function that [`call`] named.
pub fn link(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let mut calls = b.calls_to(|which| !names_for(which).is_empty());
        calls.retain(|call| call.operand(0).ty().scalar().is_double());
        b.rewrite_each(calls, |call| Ok(replace_intrinsic(b, call).unwrap_or(Rewrite::Keep)))
    })?;
    let is_ours = |function: Function<'_>| function.name_starts_with(PREFIX.as_bytes());
    if !module.inspect(|view| view.functions().any(|f| f.is_declaration() && is_ours(f))) {
        return Ok(());
    }
    module.link_needed(BITCODE, PREFIX)?;
    module.edit(|b| {
        for function in b.definitions().filter(|&f| is_ours(f)) {
            without_doubles::adapt(b, function);
            edges::freeze_conversions(b, function);
        }
        Ok(())
    })
}

/// Calls the function of this name, if there is one for such arguments. Floats of 16 bits are
/// computed as `float`.
pub fn call<'a>(b: &Editor<'a>, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let ty = arguments.first()?.ty();
    if let (Some(formula), &[x], true) = (own_formula(name), arguments, ty.is_float()) {
        let wide = if ty.bits() < 32 { b.convert(x, b.float()) } else { x };
        return Some(b.convert(formula(b, wide)?, ty));
    }
    let letters = |argument: &Value<'a>| match argument.ty() {
        own if own == ty && ty.is_vector() => format!("Dv{}_x", ty.lane_count()),
        own if own == ty => "x".into(),
        own if own == b.i32() => "i".into(),
        own if own.is_pointer() => "Pi".into(),
        _ => "?".into(),
    };
    let parameters: String = arguments.iter().map(letters).collect();
    if !ty.scalar().is_float() || !functions::ALL.contains(&(name, &parameters)) {
        return None;
    }
    let wide = if ty.bits() < 32 { ty.with_scalar(b.float()) } else { ty };
    let pass = |&argument: &Value<'a>| match argument.ty() {
        own if own == ty => b.convert(argument, wide),
        own if own.is_pointer() => b.cast(CastOp::AddressSpace, argument, b.pointer(0)),
        _ => argument,
    };
    let arguments: Values<'a> = arguments.iter().map(pass).collect();
    let result = match name {
        "ilogb" => b.i32(),
        "length" => wide.scalar(),
        _ => wide,
    };
    let symbol = PREFIX.to_owned() + &functions::symbol(name, &parameters, wide.bits() == 64);
    let function_type = result.function(&arguments.iter().map(|it| it.ty()).collect::<Vec<_>>());
    let function = match b.function(&symbol) {
        Some(known) => (known.function_type() == function_type).then_some(known)?,
        None => b.declare_function(&symbol, function_type),
    };
    let value = edges::mend(b, name, &arguments, |given| b.call(function, given))?;
    Some(if result.is_int() { value } else { b.convert(value, result.with_scalar(ty.scalar())) })
}

type Formula = for<'a> fn(&Editor<'a>, Value<'a>) -> Option<Value<'a>>;

/// For the functions of a `float` or a `double` that do not come from libclc.
fn own_formula(name: &str) -> Option<Formula> {
    Some(match name {
        "tgamma" => gamma::gamma,
        "erfcx" => normal::erfcx,
        "erfinv" => normal::erfinv,
        "erfcinv" => normal::erfcinv,
        "normcdf" => normal::normcdf,
        "normcdfinv" => normal::normcdfinv,
        _ => return None,
    })
}

/// What stands for a call to one of LLVM's transcendental intrinsics.
pub fn replace_intrinsic<'a>(b: &Editor<'a>, intrinsic: Value<'a>) -> Option<Rewrite<'a>> {
    let (names, arguments) = (names_for(intrinsic.intrinsic()?), intrinsic.arguments());
    let compute = |name: &&str| {
        each_lane(b, arguments.first()?.ty(), &arguments, |scalars| call(b, name, scalars))
    };
    let results: Vec<_> = names.iter().map(compute).collect::<Option<_>>()?;
    match results[..] {
        [] => None,
        [result] => Some(Rewrite::With(result)),
        _ => Some(Rewrite::Fields(results)),
    }
}

/// Makes a value of type `ty` lane by lane. A scalar argument goes to every lane.
pub fn each_lane<'a>(
    b: &Editor<'a>,
    ty: Type<'a>,
    arguments: &[Value<'a>],
    mut compute: impl FnMut(&[Value<'a>]) -> Option<Value<'a>>,
) -> Option<Value<'a>> {
    let count = ty.lane_count();
    let fits = |it: &Value<'a>| it.ty().lane_count() == count || !it.ty().is_vector();
    if !arguments.iter().all(|it| fits(it) && !it.ty().is_aggregate()) {
        return None;
    }
    let lane = |index| {
        let scalars: Values<'a> = arguments.iter().map(|&it| b.extract(it, index)).collect();
        compute(&scalars).filter(|value| value.ty() == ty.scalar())
    };
    let lanes: Values<'a> = (0..count).map(lane).collect::<Option<_>>()?;
    Some(b.assemble(ty, &lanes))
}

/// The function for each of an intrinsic's results.
fn names_for(which: Intrinsic) -> &'static [&'static str] {
    use Intrinsic::*;
    match which {
        Sin => &["sin"],
        Cos => &["cos"],
        Tan => &["tan"],
        Asin => &["asin"],
        Acos => &["acos"],
        Atan => &["atan"],
        Atan2 => &["atan2"],
        Sinh => &["sinh"],
        Cosh => &["cosh"],
        Tanh => &["tanh"],
        Exp => &["exp"],
        Exp2 => &["exp2"],
        Exp10 => &["exp10"],
        Log => &["log"],
        Log2 => &["log2"],
        Log10 => &["log10"],
        Pow => &["pow"],
        SinCos => &["sin", "cos"],
        SinCosPi => &["sinpi", "cospi"],
        _ => &[],
    }
}
