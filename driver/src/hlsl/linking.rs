//! Lets a library of HLSL link with dxc's. Clang names functions in Itanium's way and dxc in
//! Microsoft's, so each export gets a twin with dxc's name and types, and each import calls one.

use dxil::layout::{self, Element, Rules};
use dxil_passes::context::Context;
use dxil_passes::context::target::{STANDS_FOR, is_entry};
use llvm::diagnostic::{Diagnostic, Outcome};
use llvm::{Editor, Function, Module, Type, Value};

use super::mangling::{self, Base, Passed};
use super::records::Records;

/// Makes clang attach its whole type to each function, since a name lacks that of the result. It
/// checks only calls through pointers, which HLSL does not have.
pub const ARGUMENT: &str = "-fsanitize=cfi-icall";
const TYPE_ATTACHMENT: &str = "type";

/// A function as dxc has it.
struct Twin<'a> {
    name: String,
    /// For each parameter of the IR, what it points to, and whether the caller sees changes there.
    pointees: Vec<Option<(Type<'a>, bool)>>,
}

/// With `keeps_imports`, an import keeps clang's name.
pub fn add_twins(
    module: &mut Module,
    cx: &Context,
    records: &Records<'_>,
    keeps_imports: bool,
) -> Outcome {
    module.edit(|b| {
        let target = cx.target(**b)?;
        for function in b.functions().collect::<Vec<_>>() {
            let is_import = function.is_declaration() && function.is_used() && !keeps_imports;
            let crosses = is_import || (target.is_root(function) && !is_entry(function));
            let ty = function.function_metadata(TYPE_ATTACHMENT).get(1).and_then(|it| it.as_string());
            b.attach_to_function(function, TYPE_ATTACHMENT, None);
            let Some(ty) = ty.filter(|_| crosses && function.name_starts_with(b"_Z")) else { continue };
            match twin(b, function, &String::from_utf8_lossy(&ty), records) {
                Some(twin) if is_import => import(b, function, &twin),
                Some(twin) => export(b, function, &twin),
                None => cx.warn(Diagnostic::warning(format!("`{}` does not link with dxc's libraries", function.name()))
                    .note("those can share functions of scalars, vectors, and plain structs and arrays of them")),
            }
        }
        Ok(())
    })
}

fn export<'a>(b: &Editor<'a>, own: Function<'a>, twin: &Twin<'a>) {
    let outer = b.define_function(&twin.name, own.function_type());
    state_pointees(b, outer, twin);
    if twin.pointees.iter().any(Option::is_some) {
        return forward(b, outer, own, twin);
    }
    // With the same types, the twin can call the code and need not hold a copy of it.
    let stand_in = b.declare_function(&format!("{}.twin", own.name()), own.function_type());
    b.set_string_attribute(stand_in, STANDS_FOR, &own.name());
    forward(b, outer, stand_in, twin);
}

fn import<'a>(b: &Editor<'a>, own: Function<'a>, twin: &Twin<'a>) {
    let imported = b.declare_function(&twin.name, own.function_type());
    state_pointees(b, imported, twin);
    let name = own.name();
    b.rename(*own, "");
    let inner = b.define_function(&name, own.function_type());
    b.make_internal(*inner);
    forward(b, inner, imported, twin);
    own.calls().into_iter().for_each(|call| b.set_operand(call, call.operand_count() - 1, *inner));
}

fn state_pointees<'a>(b: &Editor<'a>, function: Function<'a>, twin: &Twin<'a>) {
    for (index, pointee) in (0..).zip(&twin.pointees) {
        pointee.inspect(|&(ty, _)| b.set_by_reference_type(function, index, ty));
    }
}

/// Fills `from` with a call. The callee gets its own copy of each `in` parameter.
fn forward<'a>(b: &Editor<'a>, from: Function<'a>, to: Function<'a>, twin: &Twin<'a>) {
    let argument = |(parameter, pointee): (Value<'a>, &Option<_>)| {
        let Some((ty, false)) = *pointee else { return parameter };
        let copy = b.alloca(ty);
        b.store(b.load(ty, parameter, b.alignment_of(ty)), copy, b.alignment_of(ty));
        copy
    };
    let result =
        b.call(to, &from.parameters().zip(&twin.pointees).map(argument).collect::<Vec<_>>());
    b.ret(Some(result).filter(|it| !it.ty().is_void()));
}

fn twin<'a>(
    b: &Editor<'a>,
    function: Function<'a>,
    mangled_type: &str,
    records: &Records<'_>,
) -> Option<Twin<'a>> {
    // LLVM's demangler counts these qualifiers unlike clang, and then resolves repeats wrongly.
    let ty = llvm::source_name(&mangled_type.replace("U5inout", "").replace("U3out", ""));
    let name = function.source_name();
    let (result, list) =
        ty.strip_prefix("typeinfo name for ")?.strip_suffix(')')?.split_once(" (")?;
    if name.contains(['<', '(']) || name.contains("operator") || ty.contains('<') {
        return None;
    }
    let has_result_pointer =
        function.parameters().count() > 0 && function.has_parameter_attribute(0, "sret");
    let texts: Vec<_> = has_result_pointer
        .then_some(result)
        .into_iter()
        .chain(list.split(", ").filter(|it| !it.is_empty()))
        .collect();
    if texts.len() != function.parameters().count() {
        return None;
    }
    let (mut passed, mut pointees) = (Vec::new(), Vec::new());
    for ((index, parameter), text) in (0..).zip(function.parameters()).zip(texts) {
        let is_array = text.contains(" [");
        let is_written =
            text.ends_with('&') || (is_array && function.by_value_type(index).is_none());
        let text = text.trim_end_matches('&').trim_end_matches(" const");
        let it = read_type(text, is_written, records)?;
        let in_memory = if let Base::Enum(name) = &it.base {
            text.replacen(name, "int", 1)
        } else {
            text.into()
        };
        let is_seen = is_written || (has_result_pointer && index == 0);
        pointees.push(match parameter.ty().is_pointer() {
            true => Some((memory_type(b, &records.type_of(&in_memory)?, records)?, is_seen)),
            false => None,
        });
        passed.push(it);
    }
    let result = read_type(result, false, records).filter(|it| it.lengths.is_empty())?.base;
    Some(Twin {
        name: mangling::mangle(&name, &result, &passed[usize::from(has_result_pointer)..]),
        pointees,
    })
}

/// Reads a type as a demangled name spells it, such as `float vector[2] [3]`.
fn read_type(text: &str, is_written: bool, records: &Records<'_>) -> Option<Passed> {
    let (text, lengths) = text.split_once(" [").unwrap_or((text, ""));
    let lengths = lengths
        .split_terminator(']')
        .map(|it| it.trim_start_matches('[').parse().ok())
        .collect::<Option<_>>()?;
    let scalar = |name| mangling::scalar_code(name, records.native_16_bit);
    let base = match text.strip_suffix(']').and_then(|it| it.split_once(" vector[")) {
        Some((lane, lanes)) => Base::Vector(scalar(lane)?, lanes.parse().ok()?),
        None if text.starts_with("hlsl::") => return None,
        None if records.find(text).is_some() => Base::Struct(text.into()),
        None => scalar(text).map_or(Base::Enum(text.into()), Base::Scalar),
    };
    Some(Passed { base, lengths, is_written })
}

/// The type that dxc gives a value in memory, if clang's has the same bytes.
fn memory_type<'a>(b: &Editor<'a>, ty: &layout::Type, records: &Records<'_>) -> Option<Type<'a>> {
    let rules = Rules { has_rows: false, native_16_bit: records.native_16_bit };
    let scalar = |component: dxil::ComponentType| {
        let bits = 8 * rules.scalar_size(component);
        match bits {
            _ if !component.is_float() => b.int_type(bits),
            16 => b.half(),
            32 => b.float(),
            _ => b.double(),
        }
    };
    let element = match &ty.element {
        Element::Scalar(component) => scalar(*component),
        Element::Vector(component, lanes) => scalar(*component).vector(*lanes),
        Element::Matrix { .. } => return None,
        Element::Struct(it) => {
            let fields: Vec<_> = it
                .fields
                .iter()
                .map(|field| memory_type(b, &field.ty, records))
                .collect::<Option<_>>()?;
            b.take_struct_name(&format!("struct.{}", it.name), &fields)
        }
    };
    let whole =
        ty.lengths.iter().rev().fold(element, |element, &length| element.array(length.into()));
    (b.size_of(whole) == u64::from(rules.size(ty))).then_some(whole)
}
