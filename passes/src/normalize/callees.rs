//! Finds the functions that each call through a pointer may reach.
//!
//! The analysis follows pointers through values, calls and memory, whatever the order of the code.
//! It tells the fields of an object apart, so two tables in one struct do not mix.

use std::hash::Hash;

use crate::ir::pointers::{Step, gcd};
use crate::ir::prelude::*;
use crate::ir::{
    CastOp, Function, Inst, Intrinsic, Map, OrderedMap, OrderedSet, Type, Value, ValueKind, View,
};

/// What a pointer points into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Object<'a> {
    /// An alloca, a global, a function, or the memory behind a parameter of an export.
    Known(Value<'a>),
    /// A buffer, or any object whose address has become an integer or has left the module.
    Exposed,
}

/// The byte offsets `start + n * stride`, for every whole `n`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Offsets {
    start: i64,
    stride: u64,
}

/// A range of `size` bytes at each of the offsets `at`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field {
    at: Offsets,
    size: u64,
}

type Targets<'a> = OrderedMap<Object<'a>, Offsets>;

impl Offsets {
    const ANY: Self = Self { start: 0, stride: 1 };

    fn new(start: i64, stride: u64) -> Self {
        // Offsets wrap at 2^32, and no object is that large.
        let (start, stride) = (i64::from(start as i32), u64::from((stride as i32).unsigned_abs()));
        Self { start: start.checked_rem_euclid(stride as i64).unwrap_or(start), stride }
    }

    fn plus(self, other: Self) -> Self {
        Self::new(self.start + other.start, gcd(self.stride, other.stride))
    }

    fn minus(self, other: Self) -> Self {
        self.plus(Self { start: -other.start, ..other })
    }

    fn union(self, other: Self) -> Self {
        Self::new(self.start, gcd(gcd(self.stride, other.stride), self.start.abs_diff(other.start)))
    }
}

impl Field {
    const WHOLE: Self = Self { at: Offsets::ANY, size: 1 };

    fn overlaps(self, other: Self) -> bool {
        let Offsets { start: distance, stride } = other.at.minus(self.at);
        match distance {
            ..0 => distance.unsigned_abs() < other.size,
            _ => {
                (distance as u64) < self.size
                    || (stride != 0 && stride - (distance as u64) < other.size)
            }
        }
    }
}

/// What a call through a pointer may reach.
pub struct Callees<'a> {
    /// They may differ in type from the call.
    pub functions: Vec<Function<'a>>,
    /// Whether the pointer may be made of an integer or come from outside.
    pub is_open: bool,
    /// Whether the pointer may be a parameter of an export.
    pub comes_from_caller: bool,
}

pub struct PointsTo<'a> {
    view: View<'a>,
    results: Map<Function<'a>, Targets<'a>>,
    values: Map<Value<'a>, Targets<'a>>,
    memory: Map<Value<'a>, OrderedMap<Field, Targets<'a>>>,
    exposed: OrderedSet<Value<'a>>,
    has_changed: bool,
}

impl<'a> PointsTo<'a> {
    pub fn new(view: View<'a>, is_root: impl Fn(Function<'a>) -> bool) -> Self {
        let (results, values, memory, exposed) = Default::default();
        let mut this = Self { view, results, values, memory, exposed, has_changed: true };
        for global in view.globals().filter(|global| !global.name_starts_with(b"llvm.")) {
            global
                .initializer()
                .into_iter()
                .for_each(|contents| this.initialize(*global, 0, contents));
        }
        for parameter in view.definitions().filter(|&f| is_root(f)).flat_map(Function::parameters) {
            if parameter.ty().is_pointer() {
                this.values.insert(parameter, only(Object::Known(parameter)));
                this.exposed.insert(parameter);
            }
        }
        let code: Vec<_> = view.definitions().flat_map(Function::instructions_in_order).collect();
        while std::mem::take(&mut this.has_changed) {
            code.iter().for_each(|&instruction| this.visit(instruction));
            for object in this.exposed.clone() {
                let contents = this.read(&only(Object::Known(object)), Field::WHOLE);
                this.expose(&contents);
            }
        }
        this
    }

    pub fn callees(&mut self, pointer: Value<'a>) -> Callees<'a> {
        let targets = self.targets(pointer);
        let is_open = targets.contains_key(&Object::Exposed);
        let known: Vec<_> = targets.keys().filter_map(|object| object.known()).collect();
        let exposed = self.exposed.iter().filter(|_| is_open);
        let functions: OrderedSet<_> =
            known.iter().chain(exposed).filter_map(|object| object.as_function()).collect();
        let comes_from_caller = known.iter().any(|object| object.kind() == ValueKind::Argument);
        Callees { functions: functions.into_iter().collect(), is_open, comes_from_caller }
    }

    fn initialize(&mut self, global: Value<'a>, offset: u64, contents: Value<'a>) {
        let ty = contents.ty();
        match contents.kind() {
            ValueKind::Data | ValueKind::Undefined => {}
            ValueKind::Aggregate => (0..).zip(contents.operands()).for_each(|(index, member)| {
                self.initialize(global, offset + self.view.offset_of(ty, index), member);
            }),
            _ => {
                let at = Offsets::new(offset as i64, 0);
                self.store(&Targets::from_iter([(Object::Known(global), at)]), contents);
            }
        }
    }

    fn targets(&mut self, value: Value<'a>) -> Targets<'a> {
        match value.kind() {
            ValueKind::Function | ValueKind::Global => only(Object::Known(value)),
            ValueKind::Expression | ValueKind::Aggregate => self.derived(value),
            ValueKind::Alias => self.targets(value.operand(0)),
            _ => self.values.get(&value).cloned().unwrap_or_default(),
        }
    }

    /// The targets of a value that is computed from its operands alone.
    fn derived(&mut self, value: Value<'a>) -> Targets<'a> {
        let mut all = Targets::default();
        for operand in value.operands() {
            merge(&mut all, &self.targets(operand));
        }
        match value.inst() {
            Inst::Cast(CastOp::IntToPtr, _) => return only(Object::Exposed),
            Inst::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _) => self.expose(&all),
            // A GEP on null makes a pointer of an integer.
            Inst::Gep(base) if base.is_zero() => return only(Object::Exposed),
            Inst::Gep(_) => {
                let step = Step::of(self.view, value);
                let mut stride = step.terms.iter().fold(0, |all, term| gcd(all, term.1));
                if stride != 0 && step.is_far(self.view) {
                    stride = 1 << stride.trailing_zeros();
                }
                all.values_mut().for_each(|at| *at = at.plus(Offsets::new(step.constant, stride)));
            }
            _ => {}
        }
        if holds_pointer(value.ty()) { all } else { Targets::default() }
    }

    fn visit(&mut self, instruction: Value<'a>) {
        let result = match instruction.inst() {
            Inst::Alloca { .. } => only(Object::Known(instruction)),
            Inst::Load(pointer) => self.load(pointer, instruction.ty()),
            Inst::Store { value, pointer }
            | Inst::AtomicRmw { pointer, value, .. }
            | Inst::CompareExchange { pointer, new: value, .. } => {
                let bases = self.targets(pointer);
                self.store(&bases, value);
                if instruction.ty().is_void() { return } else { self.load(pointer, value.ty()) }
            }
            Inst::Return(Some(value)) => {
                let (targets, function) = (self.targets(value), instruction.block().function());
                self.has_changed |= merge_into(&mut self.results, function, &targets);
                return;
            }
            Inst::Call(callee) => self.call(instruction, callee),
            Inst::Intrinsic(Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove) => {
                return self.copy(instruction);
            }
            Inst::Intrinsic(Intrinsic::Memset | Intrinsic::MemsetInline) => return,
            Inst::Intrinsic(_) => self.call_outside(instruction),
            _ => self.derived(instruction),
        };
        if holds_pointer(instruction.ty()) {
            self.has_changed |= merge_into(&mut self.values, instruction, &result);
        }
    }

    fn call(&mut self, call: Value<'a>, callee: Value<'a>) -> Targets<'a> {
        let mut result = Targets::default();
        let fits = |function: &Function<'a>| function.function_type() == call.called_type();
        for function in self.callees(callee).functions.into_iter().filter(fits) {
            if function.is_declaration() {
                merge(&mut result, &self.call_outside(call));
                continue;
            }
            for (parameter, argument) in function.parameters().zip(call.arguments()) {
                let passed = self.targets(argument);
                self.has_changed |= merge_into(&mut self.values, parameter, &passed);
            }
            self.results.get(&function).into_iter().for_each(|given| _ = merge(&mut result, given));
        }
        result
    }

    fn call_outside(&mut self, call: Value<'a>) -> Targets<'a> {
        for argument in call.arguments() {
            let passed = self.targets(argument);
            self.expose(&passed);
        }
        only(Object::Exposed)
    }

    fn load(&mut self, pointer: Value<'a>, ty: Type<'a>) -> Targets<'a> {
        let bases = self.targets(pointer);
        let field = Field { at: Offsets::default(), size: self.view.stored_size_of(ty) };
        let loaded = self.read(&bases, field);
        if ty.contains(&Type::is_number) {
            self.expose(&loaded);
        }
        loaded
    }

    fn store(&mut self, bases: &Targets<'a>, value: Value<'a>) {
        let mut stored = self.targets(value);
        // Any number may be the bits of a pointer.
        if value.ty().contains(&Type::is_number) && value.kind() != ValueKind::Data {
            stored.insert(Object::Exposed, Offsets::default());
        }
        let field = Field { at: Offsets::default(), size: self.view.stored_size_of(value.ty()) };
        self.write(bases, field, &stored);
    }

    fn copy(&mut self, call: Value<'a>) {
        let (to, length) = (self.targets(call.operand(0)), call.operand(2).as_u32());
        for (source, start) in self.targets(call.operand(1)) {
            let fields = source.known().and_then(|object| self.memory.get(&object)).cloned();
            for (field, contents) in fields.unwrap_or_default() {
                match length {
                    Some(size) if !field.overlaps(Field { at: start, size: size.into() }) => {}
                    // A copy within one object would move each field on for ever.
                    Some(_) if !to.contains_key(&source) => {
                        self.write(&to, Field { at: field.at.minus(start), ..field }, &contents);
                    }
                    _ => self.write(&to, Field::WHOLE, &contents),
                }
            }
            if self.is_exposed(source) {
                self.write(&to, Field::WHOLE, &only(Object::Exposed));
            }
        }
    }

    /// Gives the pointers that may be stored in `field`, whose offsets count from each of `bases`.
    fn read(&self, bases: &Targets<'a>, field: Field) -> Targets<'a> {
        let mut found = Targets::default();
        for (&object, &at) in bases {
            let wanted = Field { at: at.plus(field.at), ..field };
            let fields = object.known().and_then(|object| self.memory.get(&object));
            for (_, contents) in fields.into_iter().flatten().filter(|row| row.0.overlaps(wanted)) {
                merge(&mut found, contents);
            }
            if self.is_exposed(object) {
                found.insert(Object::Exposed, Offsets::default());
            }
        }
        found
    }

    fn write(&mut self, bases: &Targets<'a>, field: Field, contents: &Targets<'a>) {
        /// Copies back and forth between objects can make new fields without end.
        const MOST_FIELDS: usize = 1 << 12;
        for (&object, &at) in bases.iter().filter(|_| !contents.is_empty()) {
            let Object::Known(object) = object else {
                self.expose(contents);
                continue;
            };
            let (fields, field) =
                (self.memory.entry(object).or_default(), Field { at: at.plus(field.at), ..field });
            let has_room = fields.len() < MOST_FIELDS || fields.contains_key(&field);
            let field = if has_room { field } else { Field::WHOLE };
            self.has_changed |= merge(fields.entry(field).or_default(), contents);
        }
    }

    fn expose(&mut self, targets: &Targets<'a>) {
        for object in targets.keys().filter_map(|object| object.known()) {
            self.has_changed |= self.exposed.insert(object);
        }
    }

    /// Whether a store that we do not see may have written the object.
    fn is_exposed(&self, object: Object<'a>) -> bool {
        let is_constant = |object: Value<'a>| object.as_global().is_some_and(|g| g.is_read_only());
        object.known().is_none_or(|object| self.exposed.contains(&object) && !is_constant(object))
    }
}

impl<'a> Object<'a> {
    fn known(self) -> Option<Value<'a>> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }
}

fn only(object: Object<'_>) -> Targets<'_> {
    Targets::from_iter([(object, Offsets::default())])
}

fn holds_pointer(ty: Type<'_>) -> bool {
    ty.contains(&Type::is_pointer)
}

/// Says whether `into` has grown.
fn merge<'a>(into: &mut Targets<'a>, from: &Targets<'a>) -> bool {
    from.iter().fold(false, |has_grown, (&object, &at)| {
        let old = into.get(&object).copied();
        let new = old.map_or(at, |old| old.union(at));
        into.insert(object, new) != Some(new) || has_grown
    })
}

fn merge_into<'a, K: Eq + Hash>(all: &mut Map<K, Targets<'a>>, key: K, from: &Targets<'a>) -> bool {
    !from.is_empty() && merge(all.entry(key).or_default(), from)
}
