//! What a container tells an application, as JSON. `docs/reflection.md` explains the keys.

use dxil::container::{Container, carried};
use dxil::layout::{Element, Field, Rules, Struct};
use dxil::signature::{self, Side};
use dxil::{Binding, Entry, Kind, Resource, ResourceFlags};
use dxil_passes::context::metadata::annotations::Annotations;
use dxil_passes::context::metadata::kernel::{self, Parameter, Place};
use dxil_passes::context::metadata::{self, layouts::Layout};
use dxil_passes::context::{Context, Options, catch_panic};
use dxil_passes::dialects;
use llvm::Module;
use llvm::diagnostic::{Diagnostic, Diagnostics, error};
use serde_json::{Value, json};

pub fn reflect_container(bytes: &[u8], name: &str) -> Result<String, Diagnostics> {
    catch_panic("reflection", || {
        let container = Container::read(bytes).map_err(Diagnostic::error)?;
        let code = dialects::read_container(&container, name)?;
        let read = |part| match Container::bitcode_in(part) {
            Some(bitcode) => dialects::read(bitcode, name),
            None => Err(error!("the container's STAT part is damaged").into()),
        };
        // Without that part, a library or an old shader may have the names beside its code.
        let named = container.part(&carried::REFLECTION_MODULE).map(read).transpose()?;
        Ok(format!("{:#}\n", describe(&code, named.as_ref().unwrap_or(&code))?))
    })
}

fn describe(code: &Module, named: &Module) -> Result<Value, Diagnostics> {
    let target = Context::new(&code.triple(), Options::default()).target_of(code)?;
    let program = code.inspect(|view| metadata::read(view, target).map(|it| it.program))?;
    named.inspect(|view| {
        let (resources, symbols) = metadata::declared_resources(view)?;
        let mut annotations = Annotations::of(view);
        let resources = resources.iter().zip(symbols).map(|(it, symbol)| {
            resource(it, annotations.layout(it, symbol), target.native_16_bit)
        });
        Ok(without_nulls(json!({
            "profile": format!("{}_6_{}", program.stage.profile(), program.model),
            "entry_points": program.entries.iter().map(entry).collect::<Value>(),
            "resources": resources.collect::<Value>(),
            "kernel": kernel::read(view).map(|(parameters, variables)| kernel(&parameters, &variables)),
        })))
    })
}

fn entry(it: &Entry) -> Value {
    let side = |side: Side| {
        (!it.signatures[side].is_empty())
            .then(|| it.signatures[side].iter().map(signature_element).collect::<Value>())
    };
    json!({
        "name": String::from_utf8_lossy(&it.name),
        "stage": it.stage.name(),
        "threads": (it.threads != [0; 3]).then_some(it.threads),
        "wave_size": it.wave_size.map(|size| size.bounds()),
        "payload_size": (it.payload_bytes > 0).then_some(it.payload_bytes),
        "inputs": side(Side::Input),
        "outputs": side(Side::Output),
        "patch_or_primitive": side(Side::Patch),
    })
}

fn signature_element(it: &signature::Element) -> Value {
    json!({
        "semantic": String::from_utf8_lossy(&it.name),
        "indices": it.indices,
        "component": it.ty.name(),
        "columns": it.columns,
        "row": it.start.map(|start| start.0),
        "column": it.start.map(|start| start.1),
        "interpolation": it.interpolation as u32,
        "stream": it.stream,
        "used_columns": it.used,
    })
}

fn resource(it: &Resource, layout: Option<Layout>, native_16_bit: bool) -> Value {
    let Binding { class, space, lower, count } = it.binding;
    let is_structured = it.kind == Kind::StructuredBuffer;
    let rules = Rules { has_rows: !is_structured, native_16_bit };
    let has = |flag| it.flags.contains(flag).then_some(true);
    let element = layout.as_ref().filter(|_| is_structured).and_then(|it| it.fields.first());
    let variables = layout.as_ref().filter(|_| !is_structured).map(|layout| {
        // Direct3D takes a buffer's only variable for used, and DXC does not mark it.
        let describe = |field: &Field| {
            variable(field, field.offset, Some(field.is_used || layout.fields.len() == 1), rules)
        };
        layout.fields.iter().map(describe).collect::<Value>()
    });
    json!({
        "name": String::from_utf8_lossy(&it.name),
        "class": class.name(),
        "kind": it.kind.name(),
        "space": (lower != Binding::UNBOUND).then_some(space),
        "register": (lower != Binding::UNBOUND).then_some(lower),
        "count": if count == Binding::UNBOUNDED { 0 } else { count },
        "component": it.component_type.map(|component| component.name()),
        "components": it.kind.is_typed().then_some(it.components),
        "size": (is_structured || it.kind == Kind::CBuffer).then_some(it.size),
        "has_counter": has(ResourceFlags::COUNTER),
        "is_globally_coherent": has(ResourceFlags::GLOBALLY_COHERENT),
        "compares": (it.kind == Kind::Sampler && it.mode == Resource::COMPARES).then_some(true),
        "variables": variables,
        "element": element.map(|field| variable(&Field { name: "$Element".into(), ..field.clone() }, 0, None, rules)),
    })
}

fn variable(field: &Field, offset: u32, is_used: Option<bool>, rules: Rules) -> Value {
    let element = &field.ty.element;
    let bit_fields =
        field.bit_fields.iter().map(|(name, width)| json!({ "name": name, "width": width }));
    json!({
        "name": field.name,
        "type": element.name(rules.native_16_bit),
        "order": match *element {
            Element::Matrix { is_row_major, .. } => Some(if is_row_major { "row_major" } else { "column_major" }),
            _ => None,
        },
        "lengths": (!field.ty.lengths.is_empty()).then_some(&field.ty.lengths),
        "offset": offset,
        "size": rules.size(&field.ty),
        "is_used": is_used,
        "bit_fields": (!field.bit_fields.is_empty()).then(|| bit_fields.collect::<Value>()),
        "members": if let Element::Struct(inner) = element { Some(members(inner, rules)) } else { None },
    })
}

fn members(it: &Struct, rules: Rules) -> Value {
    it.fields
        .iter()
        .zip(rules.offsets(it))
        .map(|(field, offset)| variable(field, offset, None, rules))
        .collect()
}

fn kernel(parameters: &[Parameter], variables: &[String]) -> Value {
    let parameter = |Parameter { name, place }: &Parameter| match *place {
        Place::Buffer { register } => {
            json!({ "name": name, "kind": "buffer", "register": register })
        }
        Place::Value { offset, size } => {
            json!({ "name": name, "kind": "value", "offset": offset, "size": size })
        }
        Place::Shared { size } => json!({ "name": name, "kind": "shared", "size": size }),
    };
    json!({ "parameters": parameters.iter().map(parameter).collect::<Value>(), "variables": variables })
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(map) => map
            .into_iter()
            .filter(|row| !row.1.is_null())
            .map(|(key, it)| (key, without_nulls(it)))
            .collect(),
        other => other,
    }
}
