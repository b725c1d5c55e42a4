//! The ops on textures: loads, stores, samples, gathers and sizes.

use dxil::ops::{Opcode, Role};
use dxil::{Class, Kind};

use super::Lowering;
use crate::context::resource::HandleType;
use crate::context::texture_calls::{Argument, Gives, TextureCall};
use crate::diagnostic::{Fallible, error};
use crate::ir::vectors::scalars_of;
use crate::ir::{Intrinsic, Rewrite, Value, Values};

const NEEDS_DERIVATIVES: &str = "it needs derivatives, which only pixel shaders have, and from shader \
    model 6.6 compute, mesh and amplification shaders; elsewhere, sample with a level or with gradients";

impl<'a> Lowering<'a, '_> {
    /// The call's types have been checked.
    pub fn texture_access(
        &self,
        call: Value<'a>,
        which: Intrinsic,
        form: TextureCall,
    ) -> Fallible<Rewrite<'a>> {
        let (b, texture) = (self.b, HandleType::of(call.operand(0).ty())?);
        self.check_texture(which, form, texture)?;
        let lanes = |argument| {
            form.position(argument).map_or(Values::new(), |it| scalars_of(b, call.operand(it)))
        };
        let padded = |mut lanes: Values<'a>, count: usize, filler: Value<'a>| {
            lanes.resize(count, filler);
            lanes
        };
        let (no_word, no_float) = (b.i32().undef(), b.float().undef());
        let level = form
            .arguments
            .iter()
            .find(|it| matches!(it, Argument::Word(_)))
            .map(|&it| lanes(it)[0]);
        let mut operands = Values::from_slice(&[self.handle(call.operand(0))]);
        operands.extend(form.position(Argument::Sampler).map(|it| self.handle(call.operand(it))));
        let (mut code, mut overload) = (form.code, call.ty().scalar());
        match form.code {
            Opcode::GetDimensions => {
                operands.push(if texture.kind.is_multisampled() {
                    no_word
                } else {
                    level.unwrap_or(b.word(0))
                });
                overload = b.void();
            }
            Opcode::TextureLoad => {
                let has_level = texture.class == Class::Srv || texture.kind.is_multisampled();
                if !has_level && level.and_then(Value::as_int).is_some_and(|it| it != 0) {
                    return Err(error!("a writable texture has only level 0"));
                }
                operands.extend(level.filter(|_| has_level).or(Some(no_word)));
                // A load's offset is only added, and the op takes none on a writable texture.
                let offsets =
                    lanes(Argument::Offset).into_iter().chain(std::iter::repeat(b.word(0)));
                let texel = lanes(Argument::Texel)
                    .into_iter()
                    .zip(offsets)
                    .map(|(at, offset)| b.add(at, offset));
                operands.extend(padded(texel.collect(), 6, no_word));
            }
            Opcode::TextureStore => {
                let value = lanes(Argument::Element);
                overload = value[0].ty();
                operands.extend(padded(lanes(Argument::Texel), 3, no_word));
                operands
                    .extend(padded(value.clone(), 4, value[0]).into_iter().chain([b.i8().int(15)]));
                if texture.kind.is_multisampled() {
                    code = Opcode::TextureStoreSample;
                    operands.push(b.word(0));
                }
            }
            Opcode::CalculateLOD => {
                operands.extend(padded(lanes(form.arguments[1]), 3, no_float));
                operands.push(b.bool().int((which == Intrinsic::CalculateLod).into()));
            }
            _ => {
                operands.extend(padded(lanes(Argument::Position), 4, no_float));
                let is_gather = form.gives == Gives::Four;
                let offsets = self.offsets(lanes(Argument::Offset), texture.kind, is_gather)?;
                operands.extend(padded(offsets, if is_gather { 2 } else { 3 }, no_word));
                if level.is_some_and(|channel| channel.as_u32().is_none_or(|it| it > 3)) {
                    return Err(error!("a gather's channel must be a constant from 0 to 3"));
                }
                operands.extend(level);
                for &argument in form.arguments {
                    match argument {
                        Argument::Direction(_) => {
                            operands.extend(padded(lanes(argument), 3, no_float))
                        }
                        // The hardware clamps a bias, but the validator refuses a constant beyond it.
                        Argument::Float("bias")
                            if let Some(bias) = lanes(argument)[0].as_float() =>
                        {
                            operands.push(b.float().float(bias.clamp(-16.0, 15.99)));
                        }
                        Argument::Float(_) => operands.extend(lanes(argument)),
                        _ => {}
                    }
                }
                operands = padded(operands, code.op().family.operands.len(), no_float);
            }
        }
        let lowered = self.op(call, code, overload, &operands).map_err(|error| {
            if which.takes_derivatives() { error.note(NEEDS_DERIVATIVES) } else { error }
        })?;
        b.take_name(lowered, call);
        let field = |lane| match form.gives {
            Gives::Sizes(sizes, _) if lane == sizes => 3,
            Gives::Float => 0,
            _ => lane,
        };
        if lowered.ty().is_aggregate() {
            let lanes: Values<'a> = b.speculatively(|| {
                (0..call.ty().lane_count()).map(|lane| b.extract(lowered, field(lane))).collect()
            });
            self.replace_lanes(call, &lanes);
        }
        Ok(if lowered.ty().is_number() { Rewrite::With(lowered) } else { Rewrite::Erase })
    }

    fn check_texture(
        &self,
        which: Intrinsic,
        form: TextureCall,
        texture: HandleType<'a>,
    ) -> Fallible {
        use Intrinsic::*;
        let (kind, name) = (texture.kind, which.name());
        let fits = match (which, form.gives, form.code.op().family.operands[0].role) {
            (LoadLevel | LoadMultisample, ..) => {
                !kind.is_cube() && kind.is_multisampled() == (which == LoadMultisample)
            }
            (_, Gives::Sizes(sizes, has_count), _) => {
                let has_sizes = sizes as usize <= kind.coordinates() - usize::from(kind.is_cube());
                has_sizes && (!has_count || kind.is_multisampled() == form.arguments.is_empty())
            }
            (.., Role::Handle(takes)) => takes(kind),
            _ => false,
        };
        if !fits {
            return Err(error!("`{name}` cannot be used on a {}", kind.name()));
        }
        if form.gives == Gives::Nothing {
            return texture.check_writable("a store");
        }
        if form.position(Argument::Sampler).is_none() {
            return Ok(());
        }
        let filters = form.code != Opcode::CalculateLOD && form.gives != Gives::Four;
        match texture.element.scalar() {
            _ if texture.class == Class::Uav => {
                Err(error!("`{name}` cannot be used on a writable texture"))
            }
            ty if ty.bits() == 64 && form.code != Opcode::CalculateLOD => {
                Err(error!("`{name}` cannot be used on elements of 64 bits").help("load them"))
            }
            ty if ty.is_int()
                && ((filters && self.target.model < 7) || form.compares() == Some(true)) =>
            {
                Err(error!("`{name}` cannot be used on a texture of integers")
                    .note("from shader model 6.7 on, those can be sampled, but not compared"))
            }
            _ => Ok(()),
        }
    }

    /// Gives no offsets for a cube, which has none.
    fn offsets(&self, offsets: Values<'a>, kind: Kind, is_gather: bool) -> Fallible<Values<'a>> {
        // The hardware reads only the low bits of an offset.
        let (what, reach) = if is_gather { ("gather", 32) } else { ("sample", 8) };
        let is_far = |offset: i64| !(-reach..reach).contains(&offset);
        let are_constants = offsets.iter().all(|offset| offset.as_signed().is_some());
        match kind.is_cube() {
            true if offsets.iter().all(|offset| offset.is_zero()) => Ok(Values::new()),
            true => Err(error!("a {} has no offsets, so they must be zero", kind.name())),
            false if offsets.iter().filter_map(|it| it.as_signed()).any(is_far) => {
                Err(error!("a {what}'s offset must be from -{reach} to {}", reach - 1)
                    .help("add it to the coordinates"))
            }
            false if is_gather || self.target.model >= 7 || are_constants => Ok(offsets),
            false => Err(error!("before shader model 6.7, a sample's offset must be a constant")
                .help(
                    "mark the loop that computes it to be unrolled, or add it to the coordinates",
                )),
        }
    }
}
