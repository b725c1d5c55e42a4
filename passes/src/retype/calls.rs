//! Splits a call to a lane-wise intrinsic into one for each lane.

use crate::ir::prelude::*;
use crate::ir::vectors::{constant_lane, inserted_lane};
use crate::ir::{Editor, Inst, Intrinsic, Rewrite, Type, Value, Values};

/// Gives the scalars of the result: all lanes of one field, then of the next.
pub(super) fn call_each_lane<'a>(
    b: &Editor<'a>,
    call: Value<'a>,
    which: Intrinsic,
    arguments: impl Fn(u32) -> Values<'a>,
    name: impl Fn(Value<'a>, u32),
) -> Values<'a> {
    let ty = call.ty();
    let (result, lanes) = match ty.is_aggregate() {
        true => (
            b.literal_struct(&ty.members().map(Type::scalar).collect::<Vec<_>>()),
            ty.member(0).lane_count(),
        ),
        false => (ty.scalar(), ty.lane_count()),
    };
    let calls: Values<'a> =
        (0..lanes).map(|lane| b.intrinsic(which, result, &arguments(lane))).collect();
    calls.iter().zip(0..).for_each(|(&call, lane)| name(call, lane));
    let field = |field| calls.iter().map(move |&call| b.extract(call, field));
    b.speculatively(|| (0..result.member_count().max(1) as u32).flat_map(field).collect())
}

/// Splits one call, with the value names and the instruction order that LLVM's scalarizer gives.
pub fn scalarize_call<'a>(b: &Editor<'a>, call: Value<'a>, which: Intrinsic) -> Rewrite<'a> {
    if !call.operand(0).ty().is_vector() {
        return Rewrite::Keep;
    }
    let name = |value: Value<'a>, whole: Value<'a>, suffix: &str, lane: u32| {
        b.rename(value, format!("{}.{suffix}{lane}", whole.name()));
    };
    // LLVM's scalarizer has given the names that we need to its extractions from this call. Free
    // them.
    call.users()
        .into_iter()
        .filter(|&user| constant_lane(user).is_some())
        .for_each(|lane| b.rename(lane, ""));
    let index = |lane: u32| b.i64().int(lane.into());
    let argument = |vector: Value<'a>, lane| match inserted_lane(b, vector, lane) {
        _ if !vector.ty().is_vector() => vector,
        Some(scalar) => scalar,
        None => {
            let scalar = b.extract_element(vector, index(lane));
            name(scalar, vector, "i", lane);
            scalar
        }
    };
    let arguments =
        |lane| call.arguments().into_iter().map(|vector| argument(vector, lane)).collect();
    let scalars =
        call_each_lane(b, call, which, arguments, |scalar, lane| name(scalar, call, "i", lane));

    let gather = |whole: Value<'a>, lanes: &[Value<'a>]| {
        for user in whole.users() {
            if let Some(lane) = constant_lane(user) {
                b.replace(user, lanes[lane as usize]);
            }
        }
    };
    let build = |ty: Type<'a>, lanes: &[Value<'a>]| {
        let insert = |vector, (lane, &scalar)| {
            let vector = b.insert_element(vector, scalar, index(lane));
            name(vector, call, "upto", lane);
            vector
        };
        b.speculatively(|| (0..).zip(lanes).fold(ty.poison(), insert))
    };
    if !call.ty().is_aggregate() {
        gather(call, &scalars);
        let vector = build(call.ty(), &scalars);
        b.take_name(vector, call);
        return Rewrite::With(vector);
    }
    let fields: Vec<_> = scalars.chunks(call.ty().member(0).lane_count() as usize).collect();
    for user in call.users().into_iter().filter(|user| matches!(user.inst(), Inst::ExtractValue(_)))
    {
        gather(user, fields[user.indices()[0] as usize]);
    }
    Rewrite::Fields(call.ty().members().zip(fields).map(|(ty, lanes)| build(ty, lanes)).collect())
}
