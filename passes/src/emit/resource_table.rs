//! The table of resources that heads the text of a lowered module, in DXC's form.

use dxil::{Binding, Class, ComponentType, Kind, Program, Resource, ResourceFlags};

pub fn resource_table(program: &Program) -> String {
    let row = |[name, class, format, shape, id, bind, count]: [&str; 7]| {
        format!("; {name:<30} {class:>10} {format:>7} {shape:>11} {id:>7} {bind:>14} {count:>9}\n")
    };
    let mut table = ";\n; Resource Bindings:\n;\n".to_owned();
    table += &row(["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"]);
    table += &row([30, 10, 7, 11, 7, 14, 9]
        .map(|width| "-".repeat(width))
        .each_ref()
        .map(String::as_str));
    for resource in &program.resources {
        table += &row(cells(resource).each_ref().map(String::as_str));
    }
    table + ";\n"
}

fn cells(resource: &Resource) -> [String; 7] {
    let Binding { class, space, lower, count } = resource.binding;
    let (class_name, prefix) =
        [("texture", "t"), ("UAV", "u"), ("cbuffer", "cb"), ("sampler", "s")][class as usize];
    let access = match class {
        Class::Uav if resource.flags.contains(ResourceFlags::COUNTER) => "r/w+cnt",
        Class::Uav => "r/w",
        _ => "r/o",
    };
    let component = resource.component_type.map_or("invalid".into(), ComponentType::name);
    let texture = resource.kind.name().trim_start_matches("Texture").to_lowercase();
    let (format, shape) = match resource.kind {
        Kind::StructuredBuffer => ("struct", access),
        Kind::RawBuffer => ("byte", access),
        Kind::TypedBuffer => (component.as_str(), "buf"),
        kind if kind.is_texture() => (component.as_str(), texture.as_str()),
        _ => ("NA", "NA"),
    };
    [
        // A line break in a name would end the comment that holds the table.
        String::from_utf8_lossy(&resource.name).replace(char::is_control, "?"),
        class_name.into(),
        format.into(),
        shape.into(),
        format!("{}{}", prefix.to_uppercase(), resource.id),
        if space == 0 {
            format!("{prefix}{lower}")
        } else {
            format!("{prefix}{lower},space{space}")
        },
        if count == Binding::UNBOUNDED { "unbounded".into() } else { count.to_string() },
    ]
}
