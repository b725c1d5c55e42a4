//! Writes a module as LLVM 3.7 bitcode, one function for each block.

mod function;
mod lines;
pub mod model;
mod stream;

use indexmap::IndexSet;

use model::{Attachment, Attributes, Constant, Metadata, Module, Type, TypeId, Value};
use stream::Field::{Array, Char6, Fixed, Literal, Vbr};
use stream::{Abbreviation, Stream, signed};

mod block {
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const SYMBOLS: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
}

pub fn write(module: &Module) -> Vec<u8> {
    const VERSION: u64 = 1;
    const TRIPLE: u64 = 2;
    const DATA_LAYOUT: u64 = 3;
    const RELATIVE_OPERANDS: u64 = 1;

    let numbers = Numbering::new(module);
    let attributes: IndexSet<_, rustc_hash::FxBuildHasher> =
        module.functions.iter().map(|function| &function.attributes).collect();
    let mut stream = Stream::new(*b"BC\xC0\xDE");
    stream.block(block::MODULE, &[&[Fixed(2), Array, Fixed(7)]], |stream| {
        stream.record(VERSION, &[RELATIVE_OPERANDS]);
        write_attributes(stream, attributes.iter().copied());
        write_types(stream, module);
        stream.text_record(TRIPLE, &[], b"dxil-ms-dx");
        stream.text_record(DATA_LAYOUT, &[], data_layout(module.native_16_bit));
        write_globals(stream, module, &numbers);
        for function in &module.functions {
            let list = attributes.get_index_of(&function.attributes).map_or(0, |index| index + 1);
            write_prototype(stream, function, list as u64);
        }
        write_constants(stream, module, &numbers);
        write_metadata(stream, module, &numbers);
        write_symbols(stream, module);
        for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
            function::write(stream, module, &numbers, body);
        }
    });
    stream.finish()
}

fn data_layout(native_16_bit: bool) -> &'static [u8] {
    if native_16_bit {
        b"e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
    } else {
        b"e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
    }
}

/// The number of every value: globals, functions, constants grouped by type, then locals.
struct Numbering {
    first_function: u64,
    constant_order: Vec<usize>,
    constants: Vec<u64>,
    first_local: u64,
}

impl Numbering {
    fn new(module: &Module) -> Self {
        let first_constant = module.globals.len() + module.functions.len();
        let mut constant_order: Vec<_> = (0..module.constants.len()).collect();
        // Numbers come first, so that no constant refers to a later one.
        constant_order.sort_by_key(|&index| {
            let (ty, _) = module.constants[index];
            let is_number = matches!(
                module.types[ty.0 as usize],
                Type::Int(_) | Type::Half | Type::Float | Type::Double
            );
            (!is_number, ty)
        });
        let mut constants = vec![0; constant_order.len()];
        for (position, &index) in constant_order.iter().enumerate() {
            constants[index] = (first_constant + position) as u64;
        }
        let first_local = (first_constant + constants.len()) as u64;
        Self { first_function: module.globals.len() as u64, constant_order, constants, first_local }
    }

    fn of(&self, value: Value) -> u64 {
        match value {
            Value::Global(index) => index.into(),
            Value::Function(index) => self.first_function + u64::from(index),
            Value::Constant(index) => self.constants[index as usize],
            Value::Local(index) => self.first_local + u64::from(index),
        }
    }
}

impl From<TypeId> for u64 {
    fn from(id: TypeId) -> u64 {
        id.0.into()
    }
}

fn encode_alignment(bytes: u32) -> u64 {
    bytes.checked_ilog2().map_or(0, |log| u64::from(log) + 1)
}

fn attribute_code(name: &str) -> u64 {
    match name {
        "noduplicate" => 12,
        "noinline" => 14,
        "noreturn" => 17,
        "nounwind" => 18,
        "readnone" => 20,
        "readonly" => 21,
        _ => unreachable!("DXIL has no attribute `{name}`"),
    }
}

fn write_attributes<'a>(stream: &mut Stream, sets: impl ExactSizeIterator<Item = &'a Attributes>) {
    const LIST: u64 = 2;
    const GROUP: u64 = 3;
    const OF_FUNCTION: u64 = 0xFFFF_FFFF;
    const ENUM: u64 = 0;
    const KEY_AND_VALUE: u64 = 4;

    let groups = 1..=sets.len() as u64;
    stream.block(block::ATTRIBUTE_GROUPS, &[], |stream| {
        for (group, set) in groups.clone().zip(sets) {
            let mut operands = vec![group, OF_FUNCTION, ENUM, attribute_code("nounwind")];
            operands.extend(set.keyword.into_iter().flat_map(|name| [ENUM, attribute_code(name)]));
            for (key, value) in &set.strings {
                operands.push(KEY_AND_VALUE);
                operands.extend(format!("{key}\0{value}\0").bytes().map(u64::from));
            }
            stream.record(GROUP, &operands);
        }
    });
    stream.block(block::ATTRIBUTE_LISTS, &[], |stream| {
        groups.for_each(|group| stream.record(LIST, &[group]));
    });
}

fn write_types(stream: &mut Stream, module: &Module) {
    const COUNT: u64 = 1;
    const VOID: u64 = 2;
    const FLOAT: u64 = 3;
    const DOUBLE: u64 = 4;
    const INTEGER: u64 = 7;
    const POINTER: u64 = 8;
    const HALF: u64 = 10;
    const ARRAY: u64 = 11;
    const VECTOR: u64 = 12;
    const LITERAL_STRUCT: u64 = 18;
    const STRUCT_NAME: u64 = 19;
    const NAMED_STRUCT: u64 = 20;
    const FUNCTION: u64 = 21;
    const ABBREVIATIONS: &[Abbreviation] =
        &[&[Literal(STRUCT_NAME), Array, Char6], &[Literal(STRUCT_NAME), Array, Fixed(8)]];

    let list = |head: &[u64], types: &[TypeId]| -> Vec<u64> {
        head.iter().copied().chain(types.iter().map(|&ty| ty.into())).collect()
    };
    stream.block(block::TYPES, ABBREVIATIONS, |stream| {
        stream.record(COUNT, &[module.types.len() as u64]);
        for ty in &module.types {
            match *ty {
                Type::Void => stream.record(VOID, &[]),
                Type::Half => stream.record(HALF, &[]),
                Type::Float => stream.record(FLOAT, &[]),
                Type::Double => stream.record(DOUBLE, &[]),
                Type::Int(bits) => stream.record(INTEGER, &[bits.into()]),
                Type::Pointer { to, address_space } => {
                    stream.record(POINTER, &[to.into(), address_space.into()]);
                }
                Type::Array { element, length } => stream.record(ARRAY, &[length, element.into()]),
                Type::Vector { element, lanes } => {
                    stream.record(VECTOR, &[lanes.into(), element.into()]);
                }
                Type::Struct { ref name, packed, ref fields } => {
                    if let Some(name) = name {
                        stream.text_record(STRUCT_NAME, &[], name);
                    }
                    let code = if name.is_some() { NAMED_STRUCT } else { LITERAL_STRUCT };
                    stream.record(code, &list(&[packed.into()], fields));
                }
                Type::Function { result, ref parameters } => {
                    let is_variadic = 0;
                    stream.record(FUNCTION, &list(&[is_variadic, result.into()], parameters));
                }
            }
        }
    });
}

fn write_globals(stream: &mut Stream, module: &Module, numbers: &Numbering) {
    const GLOBAL: u64 = 7;
    const EXPLICIT_TYPE: u64 = 2;

    for global in &module.globals {
        let kind =
            u64::from(global.address_space) << 2 | EXPLICIT_TYPE | u64::from(global.constant);
        let initializer = global.initializer.map_or(0, |value| numbers.of(value) + 1);
        let linkage = global.linkage as u64;
        let (alignment, section) = (encode_alignment(global.alignment), 0);
        let ty = global.value_type.into();
        stream.record(GLOBAL, &[ty, kind, initializer, linkage, alignment, section]);
    }
}

fn write_prototype(stream: &mut Stream, function: &model::Function, attribute_list: u64) {
    const FUNCTION: u64 = 8;

    // Alignment, section, visibility and the rest stay zero. Some readers want all of them.
    let mut operands = [0; 15];
    let convention = 0;
    let head = [
        function.ty.into(),
        convention,
        function.body.is_none().into(),
        function.linkage as u64,
        attribute_list,
    ];
    operands[..head.len()].copy_from_slice(&head);
    stream.record(FUNCTION, &operands);
}

fn write_constants(stream: &mut Stream, module: &Module, numbers: &Numbering) {
    const SET_TYPE: u64 = 1;
    const ZERO: u64 = 2;
    const UNDEF: u64 = 3;
    const INTEGER: u64 = 4;
    const FLOAT: u64 = 6;
    const AGGREGATE: u64 = 7;
    const CAST: u64 = 11;
    const IN_BOUNDS_GEP: u64 = 20;
    const DATA: u64 = 22;
    const ABBREVIATIONS: &[Abbreviation] = &[
        &[Literal(SET_TYPE), Vbr(6)],
        &[Literal(INTEGER), Vbr(8)],
        &[Literal(FLOAT), Fixed(32)],
        &[Fixed(2)],
    ];

    stream.block(block::CONSTANTS, ABBREVIATIONS, |stream| {
        let mut current_type = None;
        for &index in &numbers.constant_order {
            let (ty, constant) = &module.constants[index];
            if current_type.replace(*ty) != Some(*ty) {
                stream.record(SET_TYPE, &[(*ty).into()]);
            }
            match constant {
                Constant::Zero => stream.record(ZERO, &[]),
                Constant::Undef => stream.record(UNDEF, &[]),
                Constant::Int(value) => stream.record(INTEGER, &[signed(*value)]),
                Constant::Float(bits) => stream.record(FLOAT, &[*bits]),
                Constant::Data(elements) => stream.record(DATA, elements),
                Constant::Aggregate(elements) => {
                    let elements = elements.iter().map(|&element| numbers.of(element));
                    stream.record(AGGREGATE, &elements.collect::<Vec<_>>());
                }
                &Constant::PointerCast(from, pointer) => {
                    stream.record(
                        CAST,
                        &[model::CastOp::BitCast as u64, from.into(), numbers.of(pointer)],
                    );
                }
                Constant::ElementPointer { pointee, operands } => {
                    let mut record = vec![u64::from(*pointee)];
                    record.extend(operands.iter().flat_map(|&(ty, v)| [ty.into(), numbers.of(v)]));
                    stream.record(IN_BOUNDS_GEP, &record);
                }
            }
        }
    });
}

fn write_metadata(stream: &mut Stream, module: &Module, numbers: &Numbering) {
    const STRING: u64 = 1;
    const VALUE: u64 = 2;
    const NODE: u64 = 3;
    const NAME: u64 = 4;
    const DISTINCT_NODE: u64 = 5;
    const KIND: u64 = 6;
    const NAMED_NODE: u64 = 10;
    const ABBREVIATIONS: &[Abbreviation] = &[
        &[Literal(VALUE), Vbr(6), Vbr(6)],
        &[Literal(NODE), Array, Vbr(6)],
        &[Fixed(3), Array, Char6],
        &[Fixed(3), Array, Fixed(8)],
    ];

    let operand = lines::optional;
    stream.block(block::METADATA, ABBREVIATIONS, |stream| {
        for metadata in &module.metadata {
            match metadata {
                Metadata::String(text) => stream.text_record(STRING, &[], text),
                Metadata::Value(ty, value) => {
                    stream.record(VALUE, &[(*ty).into(), numbers.of(*value)]);
                }
                Metadata::Node(ids) => {
                    stream.record(NODE, &ids.iter().map(|&id| operand(id)).collect::<Vec<_>>());
                }
                Metadata::Record(code, fields) => stream.record(*code, fields),
                Metadata::Distinct(ids) => {
                    let operands: Vec<_> = ids.iter().map(|&id| operand(Some(id))).collect();
                    stream.record(DISTINCT_NODE, &operands);
                }
            }
        }
        for (name, nodes) in &module.named_metadata {
            stream.text_record(NAME, &[], name.as_bytes());
            stream.record(NAMED_NODE, &nodes.iter().map(|id| id.0.into()).collect::<Vec<_>>());
        }
        let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
        let attachments = bodies.flat_map(|body| &body.attachments);
        for kind in Attachment::ALL {
            if attachments.clone().any(|&(_, used, _)| used == kind) {
                stream.text_record(KIND, &[function::kind_number(kind)], kind.name().as_bytes());
            }
        }
    });
}

fn write_symbols(stream: &mut Stream, module: &Module) {
    const ENTRY: u64 = 1;
    const ABBREVIATIONS: &[Abbreviation] =
        &[&[Literal(ENTRY), Vbr(6), Array, Char6], &[Literal(ENTRY), Vbr(6), Array, Fixed(8)]];

    let globals = module.globals.iter().map(|global| &global.name);
    let names = globals.chain(module.functions.iter().map(|function| &function.name));
    stream.block(block::SYMBOLS, ABBREVIATIONS, |stream| {
        for (number, name) in (0..).zip(names).filter(|(_, name)| !name.is_empty()) {
            stream.text_record(ENTRY, &[number], name);
        }
    });
}
