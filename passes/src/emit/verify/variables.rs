//! The rule for the variables that annotations give a constant buffer: each lies inside its struct,
//! an array begins a row, and no two overlap. Sizes are counted as the validator counts them.

use std::ops::Range;

use dxil::{ComponentType, Kind};

use crate::context::Target;
use crate::context::metadata::Described;
use crate::context::metadata::annotations::*;
use crate::context::metadata::fields::{Tags, words};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Map, Metadata, Type, TypeKind, View};

const ROW: u64 = 16;
/// More ranges than this cannot fit the largest buffer without an overlap.
const MOST_STEPS: usize = 1 << 17;

pub fn check<'a>(view: View<'a>, target: Target, described: &Described<'a>) -> Fallible {
    let structs = struct_nodes(view);
    let buffers = described.program.resources.iter().zip(&described.symbols);
    for (resource, symbol) in
        buffers.filter(|row| row.0.kind == Kind::CBuffer && !structs.is_empty())
    {
        let mut walk = Walk { structs: &structs, target, ranges: Vec::new(), steps: 0 };
        let fits = walk.add_struct(without_arrays(symbol.ty).0, 0).is_some();
        walk.ranges.retain(|range| !range.is_empty());
        walk.ranges.sort_by_key(|range| range.start);
        if !fits || walk.ranges.windows(2).any(|pair| pair[0].end > pair[1].start) {
            let name = String::from_utf8_lossy(&resource.name);
            return Err(error!(
                "the annotated variables of `{name}` overlap, or lie outside their struct or off a row"
            ));
        }
    }
    Ok(())
}

struct Walk<'a, 'b> {
    structs: &'b Map<Type<'a>, Vec<Metadata<'a>>>,
    target: Target,
    ranges: Vec<Range<u64>>,
    steps: usize,
}

impl<'a> Walk<'a, '_> {
    fn add_struct(&mut self, ty: Type<'a>, base: u64) -> Option<()> {
        let Some((size, fields)) = self.structs.get(&ty).and_then(|it| it.split_first()) else {
            return Some(());
        };
        self.steps = Some(self.steps + 1).filter(|&steps| steps < MOST_STEPS)?;
        for (member, &node) in ty.members().zip(fields) {
            let (mut tags, (element, lengths)) = (Tags::read(node)?, without_arrays(member));
            let (offset, one) =
                (u64::from(tags.word(OFFSET_TAG)?), self.element_size(element, &mut tags)?);
            let count =
                lengths.iter().fold(1_u64, |count, &length| count.saturating_mul(length.into()));
            let stride = one.next_multiple_of(ROW);
            let whole = stride.checked_mul(count.saturating_sub(1))?.checked_add(one)?;
            if offset.checked_add(whole)? > size.as_int()?
                || (!lengths.is_empty() && offset % ROW != 0)
            {
                return None;
            }
            match self.structs.contains_key(&element) {
                true if one > 0 => (0..count).try_for_each(|index| {
                    self.add_struct(element, base + offset + index * stride)
                })?,
                true => self.add_struct(element, base + offset)?,
                false => self.ranges.push(base + offset..base + offset + whole),
            }
        }
        Some(())
    }

    fn element_size(&self, ty: Type<'a>, tags: &mut Tags<'a>) -> Option<u64> {
        if let Some(nodes) = self.structs.get(&ty) {
            return nodes.first()?.as_u32().map(u64::from);
        }
        if ty.kind() == TypeKind::Struct {
            let Some([rows, columns, order]) = tags.take(MATRIX_TAG).and_then(words) else {
                return Some(0);
            };
            let (count, lanes) =
                if order == COLUMN_MAJOR { (columns, rows) } else { (rows, columns) };
            return Some(ROW * u64::from(count.checked_sub(1)?) + 4 * u64::from(lanes));
        }
        let scalar =
            match ComponentType::from_number(tags.word(COMPONENT_TAG)?).map(ComponentType::bits) {
                Some(64) => 8,
                Some(16) if self.target.native_16_bit => 2,
                _ => 4,
            };
        Some(scalar * u64::from(ty.lane_count()))
    }
}
