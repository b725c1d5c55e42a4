//! A verified module in the writer's model: its types, constants, symbols and metadata.

use dxil::bitcode::model::{self, Attributes, Constant, MetadataId, TypeId};

use super::verify::Verified;
use crate::context::op_calls::called_op;
use crate::ir::pointers::cell_of;
use crate::ir::prelude::*;
use crate::ir::{Function, Inst, Map, Metadata, Set, Type, TypeKind, Value, ValueKind, View};
use crate::lower::metadata::KEPT_ATTRIBUTES;

pub fn module(verified: &Verified<'_>) -> model::Module {
    let (view, mut module) = (verified.view, model::Module::default());
    module.native_16_bit = verified.target.native_16_bit;
    let (types, values, pointees, nodes) = Default::default();
    let mut translator = Translator { view, module, types, values, pointees, nodes };

    let symbols: Set<_> = verified.described().symbols.iter().copied().collect();
    for global in view.globals() {
        let (value_type, is_symbol) = (global.value_type(), symbols.contains(&global));
        if is_symbol && !verified.target.is_library() {
            // Only a linker has a use for a resource's symbol.
            translator.pointees.insert(*global, value_type);
            let ty = translator.type_of(*global);
            let nothing = translator.module.add_constant(ty, Constant::Undef);
            translator.values.insert(*global, nothing);
        } else if is_symbol || global.is_used() {
            translator.global(global);
        }
    }
    let mut functions: Vec<_> =
        view.functions().filter(|f| !f.is_declaration() || f.is_used()).collect();
    functions.sort_by_cached_key(|function| function.name_bytes());
    functions.iter().for_each(|&function| translator.declare(function));
    for (index, &function) in
        functions.iter().enumerate().filter(|(_, function)| !function.is_declaration())
    {
        translator.module.functions[index].body =
            Some(super::code::body(&mut translator, function));
    }
    let lists = [
        c"llvm.ident",
        c"dx.version",
        c"dx.valver",
        c"dx.shaderModel",
        c"dx.resources",
        c"dx.entryPoints",
    ];
    for name in lists {
        let nodes: Vec<_> = view
            .named_metadata(name)
            .into_iter()
            .filter_map(|node| translator.metadata(node, 0))
            .collect();
        if !nodes.is_empty() {
            translator
                .module
                .named_metadata
                .push((name.to_str().expect("the name is ASCII"), nodes));
        }
    }
    translator.module
}

pub struct Translator<'a> {
    pub view: View<'a>,
    pub module: model::Module,
    types: Map<Type<'a>, TypeId>,
    pub values: Map<Value<'a>, model::Value>,
    /// What each symbol and pointer parameter points to.
    pub pointees: Map<Value<'a>, Type<'a>>,
    nodes: Map<Metadata<'a>, MetadataId>,
}

impl<'a> Translator<'a> {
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

    pub fn pointer_to(&mut self, pointee: Type<'a>, like: Value<'a>) -> TypeId {
        let address_space = if let TypeKind::Pointer(space) = like.ty().kind() { space } else { 0 };
        let to = self.ty(pointee);
        self.module.add_type(model::Type::Pointer { to, address_space })
    }

    fn type_of(&mut self, value: Value<'a>) -> TypeId {
        match (self.pointees.get(&value), self.values.get(&value)) {
            (Some(&pointee), _) => self.pointer_to(pointee, value),
            (_, Some(&model::Value::Function(index))) => {
                let to = self.module.functions[index as usize].ty;
                self.module.add_type(model::Type::Pointer { to, address_space: 0 })
            }
            _ => self.ty(value.ty()),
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
            // LLVM 3.7 has no compact form for halves.
            ValueKind::Data if cell_of(ty).bits() >= 32 && !ty.is_vector() => {
                Constant::Data(members.filter_map(Value::as_bits).collect())
            }
            _ => Constant::Aggregate(members.map(|member| self.value(member)).collect()),
        };
        let ty = self.ty(ty);
        let translated = self.module.add_constant(ty, constant);
        self.values.insert(value, translated);
        translated
    }

    fn global(&mut self, global: crate::ir::Global<'a>) {
        self.values.insert(*global, model::Value::Global(self.module.globals.len() as u32));
        self.pointees.insert(*global, global.value_type());
        // The reader looks the pointer's type up, so it must be in the table.
        self.type_of(*global);
        let translated = model::Global {
            name: global.name_bytes(),
            value_type: self.ty(global.value_type()),
            address_space: global.address_space(),
            constant: global.is_read_only(),
            internal: !global.is_declaration(),
            initializer: global.initializer().map(|contents| self.value(contents)),
            alignment: global.alignment().max(4),
        };
        self.module.globals.push(translated);
    }

    fn declare(&mut self, function: Function<'a>) {
        for pointer in function.parameters().filter(|parameter| parameter.ty().is_pointer()) {
            self.pointees.insert(pointer, self.parameter_pointee(pointer));
        }
        let parameters = function.parameters().map(|parameter| self.type_of(parameter)).collect();
        let result = self.ty(function.function_type().result());
        let op =
            function.users().into_iter().find_map(called_op).filter(|_| function.is_declaration());
        let strings = KEPT_ATTRIBUTES
            .iter()
            .filter_map(|&key| Some((key, function.string_attribute(key)?)))
            .collect();
        let attributes =
            Attributes { effect: op.and_then(|op| op.family.effects.attribute()), strings };
        let ty = self.module.add_type(model::Type::Function { result, parameters });
        self.values.insert(*function, model::Value::Function(self.module.functions.len() as u32));
        self.module.functions.push(model::Function {
            name: function.name_bytes(),
            ty,
            attributes,
            body: None,
        });
    }

    /// One cell, or an array of as many as constant indices reach.
    fn parameter_pointee(&self, pointer: Value<'a>) -> Type<'a> {
        let (mut cell, mut length) = (self.view.i32(), None);
        for user in pointer.users() {
            match user.inst() {
                Inst::Store { value, .. } => cell = value.ty(),
                Inst::Gep(_) => {
                    cell = cell_of(user.gep_source_type());
                    length = length.max(Some(user.operand(2).as_signed().unwrap_or(0) as u64 + 1));
                }
                _ => cell = user.ty(),
            }
        }
        length.map_or(cell, |length| cell.array(length))
    }

    /// `None` for null, and for what no `dx.*` list holds.
    pub fn metadata(&mut self, node: Metadata<'a>, depth: u32) -> Option<MetadataId> {
        const DEEPEST: u32 = 8;
        if let Some(&known) = self.nodes.get(&node) {
            return Some(known);
        }
        let translated = if let Some(value) = node.as_value() {
            let is_number =
                value.kind() == ValueKind::Data && value.ty().is_int() && value.ty().bits() <= 64;
            let value = Some(value).filter(|value| is_number || self.values.contains_key(value))?;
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
