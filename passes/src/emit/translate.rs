//! A verified module in the writer's model: its types, constants, symbols and metadata.

use std::ffi::CStr;

use dxil::bitcode::model::{self, Attributes, Constant, Linkage, MetadataId, TypeId};

use super::lines::Lines;
use super::reflection::Annotator;
use super::verify::Verified;
use crate::context::Target;
use crate::context::metadata::annotations::without_arrays;
use crate::context::metadata::layouts::Layout;
use crate::context::metadata::{SOURCE_LISTS, Symbol, TYPE_ANNOTATIONS, WRITTEN_LISTS, kernel};
use crate::context::op_calls::{called_op, is_op_function};
use crate::context::pointees::{self, Pointees};
use crate::context::target::{GROUPSHARED_SPACE, HELPER_VARIABLE};
use crate::ir::pointers::{cell_of, users_in_code};
use crate::ir::{Function, Global, Map, Metadata, Set, Type, TypeKind, Value, ValueKind, View};
use crate::lower::metadata::is_kept_attribute;
use crate::normalize::constructors;

/// The module of the DXIL part, or with `has_lines` its twin for a debugger.
pub fn module(verified: &Verified<'_>, has_lines: bool) -> model::Module {
    let (view, described) = (verified.view, verified.described());
    let mut t = Translator::new(verified);
    // Only a linker has a use for a resource's symbol.
    if t.target.is_library() {
        t.symbols = described.symbols.iter().filter_map(|it| it.global).collect();
    }
    t.lines = has_lines.then(|| Lines::new(view));

    for global in view.globals() {
        if t.symbols.contains(&global) || !users_in_code(*global).is_empty() {
            t.global(global);
        }
    }
    let entries: Set<_> = described.functions.iter().copied().collect();
    verified
        .functions
        .iter()
        .for_each(|&function| t.declare(function, entries.contains(&function)));
    t.constructors();
    for (index, &function) in
        verified.functions.iter().enumerate().filter(|row| !row.1.is_declaration())
    {
        if let Some(code) = has_lines.then(|| t.metadata((*function).into(), 0)).flatten() {
            t.lines.iter_mut().for_each(|lines| lines.begin(&mut t.module, function, code));
        }
        t.module.functions[index].body = Some(super::code::body(&mut t, function));
    }
    described.symbols.iter().for_each(|&symbol| t.symbol(symbol, None));
    t.lists(&WRITTEN_LISTS);
    if let Some(lines) = t.lines.take() {
        lines.finish(&mut t.module);
        t.lists(&SOURCE_LISTS);
    }
    t.module
}

/// The module that reflection reads. It has no code, and each buffer's symbol has its layout's type.
pub fn reflection_module(verified: &Verified<'_>, layouts: &[Option<Layout>]) -> model::Module {
    let (mut t, described) = (Translator::new(verified), verified.described());
    verified
        .functions
        .iter()
        .filter(|&&it| !is_op_function(it))
        .for_each(|&function| t.declare(function, true));
    let mut annotator = Annotator::new(&mut t.module);
    let buffers = layouts.iter().zip(&described.program.resources);
    let types: Vec<_> =
        buffers.map(|(layout, it)| Some(annotator.add_buffer(layout.as_ref()?, it.kind))).collect();
    let annotations = annotator.finish();
    described.symbols.iter().zip(types).for_each(|(&symbol, ty)| t.symbol(symbol, ty));
    t.lists(&WRITTEN_LISTS);
    t.lists(&[kernel::PARAMETERS]);
    // A reader joins the lists that have one name.
    t.module.named_metadata.extend(annotations.map(|node| (name_of(TYPE_ANNOTATIONS), vec![node])));
    t.module
}

fn name_of(list: &'static CStr) -> &'static str {
    list.to_str().expect("the name is ASCII")
}

pub struct Translator<'a> {
    pub view: View<'a>,
    target: Target,
    pub module: model::Module,
    types: Map<Type<'a>, TypeId>,
    pub values: Map<Value<'a>, model::Value>,
    pub pointees: Pointees<'a>,
    nodes: Map<Metadata<'a>, MetadataId>,
    /// The globals that stand for a library's resources.
    pub symbols: Set<Global<'a>>,
    pub lines: Option<Lines<'a>>,
}

impl<'a> Translator<'a> {
    fn new(verified: &Verified<'a>) -> Self {
        let (view, target) = (verified.view, verified.target);
        let mut module = model::Module::default();
        module.native_16_bit = target.native_16_bit;
        let (types, values, nodes, symbols, lines) = Default::default();
        let pointees = Pointees::new(view, target.native_16_bit);
        Self { view, target, module, types, values, pointees, nodes, symbols, lines }
    }

    fn lists(&mut self, names: &[&'static CStr]) {
        for name in names {
            let nodes: Vec<_> = self
                .view
                .named_metadata(name)
                .into_iter()
                .filter_map(|node| self.metadata(node, 0))
                .collect();
            if !nodes.is_empty() {
                self.module.named_metadata.push((name_of(name), nodes));
            }
        }
    }

    pub fn ty(&mut self, ty: Type<'a>) -> TypeId {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let translated = match ty.kind() {
            TypeKind::Void => model::Type::Void,
            TypeKind::Half | TypeKind::BFloat => model::Type::Half,
            TypeKind::Float => model::Type::Float,
            TypeKind::Double => model::Type::Double,
            TypeKind::Int(bits) => model::Type::Int(bits),
            // The one pointer inside a type is that of a handle.
            TypeKind::Pointer(address_space) => {
                model::Type::Pointer { to: self.ty(self.view.i8()), address_space }
            }
            TypeKind::Array(element, length) => {
                model::Type::Array { element: self.ty(element), length }
            }
            TypeKind::Vector(lane, lanes) => model::Type::Vector { element: self.ty(lane), lanes },
            TypeKind::Struct => {
                let fields = ty.members().map(|field| self.ty(field)).collect();
                model::Type::Struct { name: ty.struct_name(), packed: ty.is_packed(), fields }
            }
            _ => unreachable!("the verifier refuses `{ty}`"),
        };
        let id = self.module.add_type(translated);
        self.types.insert(ty, id);
        id
    }

    /// A pointer to `pointee` in the address space of `like`.
    pub fn pointer_to(&mut self, pointee: Type<'a>, like: Type<'a>) -> TypeId {
        let address_space = if let TypeKind::Pointer(space) = like.kind() { space } else { 0 };
        let to = self.ty(pointee);
        self.module.add_type(model::Type::Pointer { to, address_space })
    }

    pub fn type_of(&mut self, value: Value<'a>) -> TypeId {
        if let Some(&model::Value::Function(index)) = self.values.get(&value) {
            let to = self.module.functions[index as usize].ty;
            return self.module.add_type(model::Type::Pointer { to, address_space: 0 });
        }
        match value.ty().is_pointer().then(|| self.pointees.of(value)).flatten() {
            Some(pointee) => self.pointer_to(pointee, value.ty()),
            None => self.ty(value.ty()),
        }
    }

    /// A constant, a symbol, or a local that has been translated.
    pub fn value(&mut self, value: Value<'a>) -> model::Value {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let (ty, members) =
            (value.ty(), (0..value.ty().member_count()).filter_map(|index| value.member(index)));
        let constant = match value.kind() {
            ValueKind::Undefined => Constant::Undef,
            _ if value.is_zero() => Constant::Zero,
            _ if ty.is_int() => Constant::Int(value.as_signed().expect("a verified integer")),
            _ if ty.is_float() => Constant::Float(value.as_bits().expect("a verified float")),
            // LLVM 3.7 has no compact form for halves. dxil-spirv reads a shuffle's mask in no other.
            ValueKind::Data if cell_of(ty).scalar().bits() >= 32 => {
                Constant::Data(members.filter_map(Value::as_bits).collect())
            }
            _ => Constant::Aggregate(members.map(|member| self.value(member)).collect()),
        };
        let ty = self.ty(ty);
        let translated = self.module.add_constant(ty, constant);
        self.values.insert(value, translated);
        translated
    }

    fn global(&mut self, global: Global<'a>) {
        self.values.insert(*global, model::Value::Global(self.module.globals.len() as u32));
        // The reader looks the pointer's type up, so it must be in the table.
        self.type_of(*global);
        let may_be_linked =
            global.address_space() == GROUPSHARED_SPACE || global.name() == HELPER_VARIABLE;
        let is_external = global.is_declaration() || (may_be_linked && global.is_visible_outside());
        let translated = model::Global {
            name: global.name_bytes(),
            value_type: self.ty(global.value_type()),
            address_space: global.address_space(),
            constant: global.is_read_only(),
            linkage: if is_external { Linkage::External } else { Linkage::Internal },
            initializer: global.initializer().map(|contents| self.value(contents)),
            alignment: global.alignment().max(4),
        };
        self.module.globals.push(translated);
    }

    fn declare(&mut self, function: Function<'a>, is_entry: bool) {
        let parameters = function.parameters().map(|parameter| self.type_of(parameter)).collect();
        let result = match (function.function_type().result(), pointees::of_result(function)) {
            (pointer, Some(pointee)) if pointer.is_pointer() => self.pointer_to(pointee, pointer),
            (result, _) => self.ty(result),
        };
        let keyword = match function.first_call().map(called_op) {
            Some(Some(op)) => op.family.effects.attribute(),
            Some(None) if function.has_attribute("noinline") => Some("noinline"),
            _ => None,
        };
        let keys =
            function.string_keys().into_iter().filter(|key| is_kept_attribute(key, self.target));
        let strings = keys
            .filter_map(|key| function.string_attribute(&key).map(|value| (key, value)))
            .collect();
        let ty = self.module.add_type(model::Type::Function { result, parameters });
        self.values.insert(*function, model::Value::Function(self.module.functions.len() as u32));
        self.module.functions.push(model::Function {
            name: function.name_bytes(),
            ty,
            linkage: if function.is_local() && !is_entry {
                Linkage::Internal
            } else {
                Linkage::External
            },
            attributes: Attributes { keyword, strings },
            body: None,
        });
    }

    /// A linker calls a library's constructors from the entry point that it makes.
    fn constructors(&mut self) {
        const PRIORITY: u32 = 65535;
        let functions = constructors::list(self.view, constructors::CONSTRUCTORS)
            .expect("the list has been verified");
        let Some(&first) = functions.first() else { return };
        let fields =
            vec![self.ty(self.view.i32()), self.type_of(*first), self.ty(self.view.pointer(0))];
        let (priority, no_data) = (
            self.value(self.view.word(PRIORITY)),
            self.module.add_constant(fields[2], Constant::Zero),
        );
        let element =
            self.module.add_type(model::Type::Struct { name: None, packed: false, fields });
        let row = |function: &Function<'a>| {
            self.module.add_constant(
                element,
                Constant::Aggregate(vec![priority, self.values[&**function], no_data]),
            )
        };
        let rows = functions.iter().map(row).collect();
        let value_type =
            self.module.add_type(model::Type::Array { element, length: functions.len() as u64 });
        self.module.add_type(model::Type::Pointer { to: value_type, address_space: 0 });
        let initializer = Some(self.module.add_constant(value_type, Constant::Aggregate(rows)));
        let (name, linkage) = (constructors::CONSTRUCTORS.into(), Linkage::Appending);
        self.module.globals.push(model::Global {
            name,
            value_type,
            address_space: 0,
            constant: false,
            linkage,
            initializer,
            alignment: 0,
        });
    }

    /// Translates the operand by which a resource's record names its symbol. `layout` replaces the
    /// type of one resource.
    fn symbol(&mut self, symbol: Symbol<'a>, layout: Option<TypeId>) {
        let in_array = |element, &length: &u32| {
            self.module.add_type(model::Type::Array { element, length: length.into() })
        };
        let to = layout.map(|one| without_arrays(symbol.ty).1.iter().rev().fold(one, in_array));
        let to = to.unwrap_or_else(|| self.ty(symbol.ty));
        let ty = self.module.add_type(model::Type::Pointer { to, address_space: 0 });
        let value = match symbol.global.filter(|global| self.symbols.contains(global)) {
            None => self.module.add_constant(ty, Constant::Undef),
            Some(global) if global.value_type() == symbol.ty => self.value(*global),
            Some(global) => {
                let cast = Constant::PointerCast(self.type_of(*global), self.value(*global));
                self.module.add_constant(ty, cast)
            }
        };
        let id = self.module.add_metadata(model::Metadata::Value(ty, value));
        self.nodes.insert(symbol.operand(), id);
    }

    /// `None` for null, and for what no `dx.*` list holds.
    pub fn metadata(&mut self, node: Metadata<'a>, depth: u32) -> Option<MetadataId> {
        const DEEPEST: u32 = 16;
        if let Some(&known) = self.nodes.get(&node) {
            return Some(known);
        }
        let translated = if let Some(value) = node.as_value() {
            let is_data =
                super::verify::is_data(value) && super::verify::is_writable_type(value.ty());
            let value = Some(value).filter(|value| is_data || self.values.contains_key(value))?;
            model::Metadata::Value(self.type_of(value), self.value(value))
        } else if let Some(text) = node.as_string() {
            model::Metadata::String(text)
        } else {
            let operands = node.as_node().filter(|_| depth < DEEPEST)?;
            model::Metadata::Node(
                operands.into_iter().map(|operand| self.metadata(operand, depth + 1)).collect(),
            )
        };
        let id = self.module.add_metadata(translated);
        self.nodes.insert(node, id);
        Some(id)
    }
}
