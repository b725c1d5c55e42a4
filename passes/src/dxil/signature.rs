//! The declarations of `dx.op` functions. Ops of one class share a declaration for each overload.

use dxil_writer::model::Effect;

use crate::ir::{Editor, Function, Promise, Type, TypeKind, View};

pub struct Class {
    pub name: &'static str,
    pub result: Slot,
    /// What follows the opcode.
    pub parameters: &'static [Slot],
    pub effect: Effect,
}

/// The type of a parameter or a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Void,
    Overload,
    Int(u32),
    Half,
    Float,
    Handle,
    /// Four values of the overload, and a status.
    Loaded,
    /// Sixteen bytes of a constant buffer.
    Row,
    /// A struct of integers: its name after `dx.types.`, and their widths.
    Struct(&'static str, &'static [u32]),
}

pub const BINDING: Slot = Slot::Struct("ResBind", &[32, 32, 32, 8]);
pub const PROPERTIES: Slot = Slot::Struct("ResourceProperties", &[32, 32]);
const HANDLE_NAME: &str = "dx.types.Handle";

impl Slot {
    pub fn ty<'a>(self, view: View<'a>, overload: Type<'a>) -> Type<'a> {
        match self {
            Self::Void => view.void(),
            Self::Overload => overload,
            Self::Int(bits) => view.int_type(bits),
            Self::Half => view.half(),
            Self::Float => view.float(),
            Self::Handle => view.named_struct(HANDLE_NAME, &[view.pointer(0)]),
            Self::Loaded => {
                let fields = [overload, overload, overload, overload, view.i32()];
                view.named_struct(&format!("dx.types.ResRet{}", suffix(overload)), &fields)
            }
            Self::Row => {
                let count = 128 / overload.bits().max(16) as usize;
                let eight = if count == 8 { ".8" } else { "" };
                let name = format!("dx.types.CBufRet{}{eight}", suffix(overload));
                view.named_struct(&name, &vec![overload; count])
            }
            Self::Struct(name, widths) => {
                let fields: Vec<_> = widths.iter().map(|&bits| view.int_type(bits)).collect();
                view.named_struct(&format!("dx.types.{name}"), &fields)
            }
        }
    }
}

impl Class {
    /// `overload` is `void` for a class that has none.
    pub fn function_name(&self, overload: Type<'_>) -> String {
        format!("dx.op.{}{}", self.name, suffix(overload))
    }

    pub fn signature<'a>(&self, view: View<'a>, overload: Type<'a>) -> Type<'a> {
        let slots = [Slot::Int(32)].into_iter().chain(self.parameters.iter().copied());
        let parameters: Vec<_> = slots.map(|slot| slot.ty(view, overload)).collect();
        self.result.ty(view, overload).function(&parameters)
    }

    /// The overload that a declaration of this class has.
    pub fn overload_of<'a>(&self, view: View<'a>, signature: Type<'a>) -> Option<Type<'a>> {
        let result = signature.result();
        match (self.result, self.parameters.iter().position(|&slot| slot == Slot::Overload)) {
            (Slot::Overload, _) => Some(result),
            (Slot::Loaded | Slot::Row, _) => result.members().next(),
            (_, Some(index)) => signature.parameters().get(index + 1).copied(),
            (_, None) => Some(view.void()),
        }
    }

    pub fn declare<'a>(
        &self,
        b: &Editor<'a>,
        overload: Type<'a>,
        is_convergent: bool,
    ) -> Function<'a> {
        let (name, signature) = (self.function_name(overload), self.signature(**b, overload));
        b.function(&name).filter(|known| known.signature() == signature).unwrap_or_else(|| {
            let function = b.declare_function(&name, signature);
            b.promise(*function, Promise::NoUnwind);
            match self.effect {
                Effect::None => b.promise(*function, Promise::TouchesNoMemory),
                Effect::Reads => b.promise(*function, Promise::OnlyReadsMemory),
                Effect::Synchronizes => b.promise(*function, Promise::NoDuplicate),
                Effect::Any => {}
            }
            if is_convergent {
                b.promise(*function, Promise::Convergent);
            }
            function
        })
    }
}

fn suffix(overload: Type<'_>) -> String {
    match overload.kind() {
        TypeKind::Int(bits) => format!(".i{bits}"),
        TypeKind::Struct => {
            format!(".{}", String::from_utf8_lossy(&overload.struct_name().unwrap_or_default()))
        }
        _ if overload.is_float() => format!(".f{}", overload.bits()),
        _ => String::new(),
    }
}
