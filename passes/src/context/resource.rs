//! Resources, as the input's handle types and binding calls describe them.

use dxil::{Binding, Class, ComponentType, Kind, Resource, ResourceFlags};

use crate::context::limits;
use crate::context::target::Target;
use crate::context::texture_calls::TextureCall;
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Map, OrderedMap, Type, TypeKind, Value, View};

/// The operands of `handlefrombinding`.
pub const SPACE: u32 = 0;
pub const REGISTER: u32 = 1;
pub const COUNT: u32 = 2;
pub const INDEX: u32 = 3;
pub const NAME: u32 = 4;

/// The space and the register of the one unbounded range that stands for a descriptor heap, so that
/// passes treat its handles as they treat an array's. No real binding can have them.
pub const HEAP: u32 = u32::MAX;

/// The module flag that says that groups order their plain loads and stores for each other.
/// Direct3D shows those to other groups only in a globally coherent resource.
pub const GROUPS_SYNCHRONIZE_FLAG: &str = "dxil.groups-synchronize";

/// What HLSL can say of a resource, and a handle's type cannot.
#[derive(Clone, Copy, Debug)]
pub enum ResourceKeyword {
    GloballyCoherent,
    UNorm,
    SNorm,
}

impl ResourceKeyword {
    /// The module flag that says it of the resource with this name.
    pub fn flag(self, name: &str) -> String {
        format!("dxil.{self:?}.{name}")
    }
}

/// What a `target("dx.…")` type says.
#[derive(Clone, Copy)]
pub struct HandleType<'a> {
    pub class: Class,
    pub kind: Kind,
    /// A buffer's element, or a constant buffer's layout.
    pub element: Type<'a>,
    pub rasterizer_ordered: bool,
    pub signed: bool,
    /// Of a multisampled texture; 0 if the application chooses.
    pub samples: u32,
    /// Whether the type says that a sampler compares. Its uses may say so too.
    pub compares: bool,
}

impl<'a> HandleType<'a> {
    pub fn of(ty: Type<'a>) -> Fallible<Self> {
        let flag = |index| ty.target_int(index).is_some_and(|value| value != 0);
        let malformed = || error!("`{ty}` is not the type of a resource's handle");
        let kind = match ty.target_name() {
            "dx.TypedBuffer" => Kind::TypedBuffer,
            "dx.RawBuffer" => match ty.target_type().map(Type::kind) {
                Some(TypeKind::Int(8) | TypeKind::Void) => Kind::RawBuffer,
                _ => Kind::StructuredBuffer,
            },
            name @ ("dx.Texture" | "dx.MSTexture") => ty
                .target_int(3)
                .and_then(Kind::from_number)
                .filter(|kind| {
                    kind.is_texture() && kind.is_multisampled() == (name == "dx.MSTexture")
                })
                .ok_or_else(malformed)?,
            "dx.CBuffer" => Kind::CBuffer,
            "dx.Sampler" => {
                let (class, kind, element) = (Class::Sampler, Kind::Sampler, ty.with_bits(32));
                return Ok(Self {
                    class,
                    kind,
                    element,
                    rasterizer_ordered: false,
                    signed: false,
                    samples: 0,
                    compares: flag(0),
                });
            }
            name if name == "dx.FeedbackTexture"
                || (name.starts_with("dx.") && name.contains("Acceleration")) =>
            {
                return Err(error!("no intrinsic takes a `{ty}`")
                    .help("declare it in `!dx.resources` and use it with `dx.op` calls, as the manual's page on front ends shows"));
            }
            _ => return Err(malformed()),
        };
        let element = ty.target_type().ok_or_else(malformed)?;
        // This runs for each access, so only `check` looks at every field. A struct of scalable
        // vectors, which has no fixed size, has no other fields.
        let mut first_fields = std::iter::successors(Some(element), |ty| ty.constituents().next());
        let is_laid_out =
            element.is_sized() && first_fields.all(|ty| ty.kind() != TypeKind::Foreign);
        if !(is_laid_out || kind == Kind::RawBuffer || element.target_name() == "dx.Layout") {
            return Err(malformed());
        }
        let class = match kind {
            Kind::CBuffer => Class::CBuffer,
            _ if flag(0) => Class::Uav,
            _ => Class::Srv,
        };
        let samples = ty.target_int(1).filter(|_| kind.is_multisampled());
        let rasterizer_ordered = flag(1) && samples.is_none();
        Ok(Self {
            class,
            kind,
            element,
            rasterizer_ordered,
            signed: flag(2),
            samples: samples.unwrap_or(0),
            compares: false,
        })
    }

    /// The bytes of one element, or of the whole constant buffer.
    pub fn size(self, view: View<'a>) -> u64 {
        match self.element.target_name() {
            "dx.Layout" => self.element.target_int(0).unwrap_or_default().into(),
            _ if self.kind == Kind::RawBuffer => 1,
            _ => view.size_of(self.element),
        }
    }

    /// A typed resource stores components of 64 bits as pairs of `u32`.
    pub fn component_type(self) -> Option<ComponentType> {
        Some(match (self.element.scalar().kind(), self.signed) {
            (TypeKind::Int(16), true) => ComponentType::I16,
            (TypeKind::Int(16), false) => ComponentType::U16,
            (TypeKind::Int(32), true) => ComponentType::I32,
            (TypeKind::Int(32 | 64) | TypeKind::Double, _) => ComponentType::U32,
            (TypeKind::Half, _) => ComponentType::F16,
            (TypeKind::Float, _) => ComponentType::F32,
            _ => return None,
        })
    }

    /// Whether the resource is addressed by elements, and not by bytes alone.
    pub fn has_elements(self) -> bool {
        !matches!(self.kind, Kind::RawBuffer | Kind::CBuffer | Kind::Sampler)
    }

    /// Refuses what no container can declare.
    pub fn check(self, view: View<'a>, target: Target) -> Fallible {
        let (element, size) = (self.element, self.size(view));
        if element.contains(&|ty| ty.kind() == TypeKind::Foreign) {
            return Err(error!("a resource cannot have elements of type `{element}`"));
        }
        if self.class == Class::Uav && self.kind.is_cube() {
            return Err(
                error!("a cube cannot be writable").help("bind it as an array of 2D textures")
            );
        }
        if self.class == Class::Uav && self.kind.is_multisampled() && target.model < 7 {
            return Err(error!(
                "a writable multisampled texture needs shader model 6.7, not 6.{}",
                target.model
            ));
        }
        if self.rasterizer_ordered && !target.is_library() && target.stage != dxil::Stage::Pixel {
            return Err(error!("a rasterizer-ordered resource needs a pixel shader"));
        }
        match self.kind {
            Kind::CBuffer => limits::CBUFFER_BYTES.check(size),
            Kind::StructuredBuffer if size % 4 == 2 && !target.native_16_bit => Err(error!(
                "a structured buffer with elements of {size} bytes needs the 16-bit types of shader model 6.2"
            )
            .help("choose a later model, or pad the element to a multiple of 4 bytes")),
            Kind::StructuredBuffer if size == 0 || size % 2 == 1 => {
                Err(error!("a structured buffer cannot have elements of {size} bytes")
                    .help("pad the element to a multiple of 4 bytes"))
            }
            Kind::StructuredBuffer => limits::STRIDE.check(size),
            Kind::RawBuffer | Kind::Sampler => Ok(()),
            _ if self.component_type().is_some() && element.lane_count() <= 4 && size <= 16 => Ok(()),
            _ => Err(error!("a typed resource cannot have elements of type `{element}`")
                .help("it holds up to four numbers of 16 or 32 bits, or two of 64")),
        }
    }

    pub fn check_writable(self, action: &str) -> Fallible {
        if self.class == Class::Uav {
            return Ok(());
        }
        Err(error!(
            "{action} needs a writable resource, but this {} is read-only",
            self.kind.name()
        ))
    }

    pub fn check_atomic(self, target: Target, bits: u32) -> Fallible {
        self.check_writable("an atomic operation")?;
        let element = self.element;
        if self.kind.is_typed() && !(element.is_int() && matches!(element.bits(), 32 | 64)) {
            return Err(error!(
                "an atomic operation on a typed resource needs an element of one 32-bit or 64-bit \
                 integer, not `{element}`"
            ));
        }
        if self.kind.is_typed() && bits != element.bits() {
            return Err(error!(
                "a {bits}-bit atomic operation does not fit a typed element `{element}`"
            ));
        }
        check_atomic_width(target, bits)
    }
}

pub fn check_atomic_width(target: Target, bits: u32) -> Fallible {
    match bits {
        64 if target.model < 6 => {
            Err(error!("64-bit atomic operations need shader model 6.6, not 6.{}", target.model))
        }
        65.. => Err(error!("DXIL has no atomic operations of {bits} bits")),
        _ => Ok(()),
    }
}

/// Whether a type stands for a gap in a constant buffer.
pub fn is_padding(ty: Type<'_>) -> bool {
    ty.target_name() == "dx.Padding"
}

pub fn is_handle(value: Value<'_>) -> bool {
    value.ty().is_target() && !is_padding(value.ty())
}

pub fn is_binding_call(value: Value<'_>) -> bool {
    value.intrinsic().is_some_and(Intrinsic::is_binding)
}

/// The first three operands of a binding call, with LLVM 23's 0 read as an unbounded count.
pub fn constant_operands(call: Value<'_>) -> Fallible<[u32; 3]> {
    match [0, 1, COUNT].map(|index| call.operand(index).as_u32()) {
        [Some(first), Some(second), Some(0)] => Ok([first, second, Binding::UNBOUNDED]),
        [Some(first), Some(second), Some(count)] => Ok([first, second, count]),
        _ => Err(error!("a resource's space, register and count must be constants").on(call)),
    }
}

pub fn is_from_heap(call: Value<'_>) -> bool {
    call.intrinsic() == Some(Intrinsic::HandleFromBinding)
        && [SPACE, REGISTER].iter().all(|&it| call.operand(it).as_u32() == Some(HEAP))
}

/// The name that a binding call gives; empty if it gives none.
pub fn name_of(call: Value<'_>) -> Vec<u8> {
    let text = call.operand(NAME).as_global().and_then(|global| global.initializer());
    let letters = (0..).map_while(|index| text?.member(index)?.as_int());
    letters.take_while(|&letter| letter != 0).map(|letter| letter as u8).collect()
}

/// A resource that the module binds.
pub struct Bound<'a> {
    pub handle_type: HandleType<'a>,
    pub facts: Resource,
    /// The calls that make a handle to it.
    pub handles: Vec<Value<'a>>,
}

impl Bound<'_> {
    pub fn name(&self) -> String {
        String::from_utf8_lossy(&self.facts.name).into_owned()
    }
}

/// The explicitly bound resources, by class, space and register.
pub fn collect<'a>(view: View<'a>) -> Fallible<Vec<Bound<'a>>> {
    let mut found = OrderedMap::default();
    let mut names = Map::default();
    for call in view.calls_to(|which| which == Intrinsic::HandleFromBinding) {
        if !is_from_heap(call) {
            let name = names.entry(call.operand(NAME)).or_insert_with(|| name_of(call));
            let calls: &mut Vec<_> =
                found.entry((constant_operands(call)?, name.clone(), call.ty())).or_default();
            calls.push(call);
        }
    }
    let bound = found.into_iter().map(|((_, name, _), handles)| Bound::new(view, name, handles));
    let mut resources = bound.collect::<Fallible<Vec<_>>>()?;
    resources
        .sort_by(|a, b| (a.facts.binding, &a.facts.name).cmp(&(b.facts.binding, &b.facts.name)));
    for class in resources.chunk_by_mut(|a, b| a.facts.binding.class == b.facts.binding.class) {
        (0..).zip(class).for_each(|(id, resource)| resource.facts.id = id);
    }
    Ok(resources)
}

/// A resource for each handle from a heap, since nothing says which of them are the same.
pub fn collect_from_heaps<'a>(view: View<'a>) -> Fallible<Vec<Bound<'a>>> {
    let calls = view.calls_to(|which| which == Intrinsic::HandleFromBinding).into_iter();
    calls
        .filter(|&call| is_from_heap(call))
        .map(|call| Bound::new(view, Vec::new(), vec![call]))
        .collect()
}

impl<'a> Bound<'a> {
    /// The calls bind the same registers with the same type.
    fn new(view: View<'a>, name: Vec<u8>, handles: Vec<Value<'a>>) -> Fallible<Self> {
        let handle_type = HandleType::of(handles[0].ty()).map_err(|error| error.on(handles[0]))?;
        let (kind, [space, lower, count]) = (handle_type.kind, constant_operands(handles[0])?);
        let mut facts = Resource {
            name,
            id: 0,
            binding: Binding { class: handle_type.class, space, lower, count },
            kind,
            flags: if handle_type.rasterizer_ordered {
                ResourceFlags::RASTERIZER_ORDERED
            } else {
                ResourceFlags::empty()
            },
            component_type: handle_type.component_type().filter(|_| kind.is_typed()),
            components: handle_type.element.lane_count(),
            size: if matches!(kind, Kind::StructuredBuffer | Kind::CBuffer) {
                handle_type.size(view) as u32
            } else {
                0
            },
            samples: handle_type.samples,
            mode: 0,
        };
        apply_keywords(view, &mut facts);
        let groups_synchronize = view.has_module_flag(GROUPS_SYNCHRONIZE_FLAG);
        let mut compares = handle_type.compares.then_some(true);
        for user in handles.iter().flat_map(|handle| handle.users()) {
            use Intrinsic::*;
            let Some(which) = user.intrinsic() else { continue };
            let wanted = TextureCall::of(which)
                .and_then(TextureCall::compares)
                .filter(|_| kind == Kind::Sampler);
            if wanted.is_some_and(|wanted| *compares.get_or_insert(wanted) != wanted) {
                return Err(error!(
                    "a sampler that compares cannot be used to sample or gather plainly"
                )
                .help("bind a sampler of each kind")
                .on(user));
            }
            facts.flags |= match which {
                UpdateCounter => ResourceFlags::COUNTER,
                AtomicBinOp | AtomicCompareExchange if user.ty().bits() == 64 => {
                    ResourceFlags::ATOMICS_64
                }
                LoadRawBuffer | StoreRawBuffer | LoadTypedBuffer | StoreTypedBuffer | LoadLevel
                | LoadMultisample | StoreTexture
                    if handle_type.class == Class::Uav
                        && (groups_synchronize || user.is_volatile()) =>
                {
                    ResourceFlags::GLOBALLY_COHERENT
                }
                _ => continue,
            };
        }
        facts.mode = if compares == Some(true) { Resource::COMPARES } else { 0 };
        Ok(Self { handle_type, facts, handles })
    }
}

fn apply_keywords(view: View<'_>, resource: &mut Resource) {
    use {ComponentType::*, ResourceKeyword::*};
    // A member of a struct has the names of what holds it before its own.
    let name = String::from_utf8_lossy(&resource.name);
    let name = name.rsplit(['.', ':']).next().unwrap_or_default();
    let says = |keyword: ResourceKeyword| view.has_module_flag(&keyword.flag(name));
    if resource.binding.class == Class::Uav && says(GloballyCoherent) {
        resource.flags |= ResourceFlags::GLOBALLY_COHERENT;
    }
    resource.component_type = match resource.component_type {
        // The validator knows no normalized half, and DXC declares those as floats too.
        Some(F16 | F32) if says(UNorm) => Some(UNormF32),
        Some(F16 | F32) if says(SNorm) => Some(SNormF32),
        other => other,
    };
}
