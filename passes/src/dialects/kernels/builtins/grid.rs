//! A thread's place in its group and in the dispatch, and their sizes.

use super::Builtins;
use crate::dialects::kernels::bindings::{Binding, GRID_BYTES};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Value};

/// What a thread can ask about each axis.
#[derive(Clone, Copy)]
pub enum Query {
    LocalId,
    GroupId,
    GlobalId,
    LocalSize,
    GroupCount,
    GlobalSize,
    GlobalOffset,
}

impl Query {
    /// By the name in OpenCL, which HIP's library uses too.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "get_local_id" => Self::LocalId,
            "get_group_id" => Self::GroupId,
            "get_global_id" => Self::GlobalId,
            "get_local_size" | "get_enqueued_local_size" => Self::LocalSize,
            "get_num_groups" => Self::GroupCount,
            "get_global_size" => Self::GlobalSize,
            "get_global_offset" => Self::GlobalOffset,
            _ => return None,
        })
    }
}

impl<'a> Builtins<'a, '_> {
    /// Past the third axis, ids are 0 and sizes are 1.
    pub(super) fn along(&self, query: Query, axis: u32) -> Value<'a> {
        let b = self.b;
        let Some(&size) = self.threads.get(axis as usize) else {
            let is_size = matches!(query, Query::LocalSize | Query::GroupCount | Query::GlobalSize);
            return b.word(is_size.into());
        };
        let id = |which| b.math(which, &[b.word(axis)]);
        match query {
            Query::LocalId if size == 1 => b.word(0),
            Query::LocalId => id(Intrinsic::ThreadIdInGroup),
            Query::GroupId => id(Intrinsic::GroupId),
            Query::GlobalId => id(Intrinsic::ThreadId),
            Query::LocalSize => b.word(size),
            Query::GroupCount => self.grid_word(axis),
            Query::GlobalSize => b.mul(self.grid_word(axis), size),
            Query::GlobalOffset => b.word(0),
        }
    }

    /// The work-item functions of OpenCL.
    pub(super) fn work_item(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let b = self.b;
        let value = match (name, &call.arguments()[..]) {
            ("get_work_dim", []) => self.dimensions(),
            ("get_local_linear_id", []) => self.flat_id(),
            ("get_global_linear_id", []) => {
                let wide = |query, axis| self.unsigned(self.along(query, axis), call.ty());
                [1, 0].into_iter().try_fold(wide(Query::GlobalId, 2)?, |outer, axis| {
                    let start = b.mul(outer, wide(Query::GlobalSize, axis)?);
                    Some(b.add(start, wide(Query::GlobalId, axis)?))
                })?
            }
            (_, &[axis]) if axis.ty() == b.i32() => {
                let query = Query::named(name)?;
                match axis.as_u32() {
                    Some(axis) => self.along(query, axis),
                    None => b.choose(axis, &[0, 1, 2, 3].map(|axis| self.along(query, axis))),
                }
            }
            _ => return None,
        };
        self.unsigned(value, call.ty())
    }

    pub(super) fn dimensions(&self) -> Value<'a> {
        self.grid_word(3)
    }

    pub(super) fn flat_id(&self) -> Value<'a> {
        self.b.intrinsic(Intrinsic::FlattenedThreadIdInGroup, self.b.i32(), &[])
    }

    fn grid_word(&self, index: u32) -> Value<'a> {
        let b = self.b;
        let start = Binding::Grid.pointer(b, "$Grid", GRID_BYTES, b.pointer(0));
        b.load(b.i32(), b.advance(start, 4 * index), 4)
    }
}
