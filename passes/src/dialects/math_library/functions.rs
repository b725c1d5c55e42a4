//! The functions that we take from libclc. The build script reads this file too.

/// Each name with its mangled parameters, in which `x` stands for `float` or `double`.
#[rustfmt::skip]
pub const ALL: &[(&str, &str)] = &[
    ("acos", "x"), ("acosh", "x"), ("acospi", "x"), ("asin", "x"), ("asinh", "x"), ("asinpi", "x"),
    ("atan", "x"), ("atanh", "x"), ("atanpi", "x"), ("atan2", "xx"), ("atan2pi", "xx"),
    ("cos", "x"), ("cosh", "x"), ("cospi", "x"), ("sin", "x"), ("sinh", "x"), ("sinpi", "x"),
    ("tan", "x"), ("tanh", "x"), ("tanpi", "x"),
    ("exp", "x"), ("exp2", "x"), ("exp10", "x"), ("expm1", "x"),
    ("log", "x"), ("log2", "x"), ("log10", "x"), ("log1p", "x"), ("logb", "x"), ("ilogb", "x"),
    ("pow", "xx"), ("powr", "xx"), ("pown", "xi"), ("rootn", "xi"), ("cbrt", "x"), ("hypot", "xx"),
    ("erf", "x"), ("erfc", "x"), ("lgamma", "x"), ("lgamma_r", "xPi"),
    ("remainder", "xx"), ("remquo", "xxPi"),
    ("length", "Dv2_x"), ("length", "Dv3_x"), ("length", "Dv4_x"),
    ("normalize", "Dv2_x"), ("normalize", "Dv3_x"), ("normalize", "Dv4_x"),
];

pub fn symbol(name: &str, parameters: &str, is_double: bool) -> String {
    format!("_Z{}{name}{}", name.len(), parameters.replace('x', if is_double { "d" } else { "f" }))
}
