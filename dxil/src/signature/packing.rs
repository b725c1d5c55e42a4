//! Which elements may share a row, and where DXC puts each, so that two stages agree.

use super::{Element, Interpolation, Meaning, ROWS, Side};
use crate::Stage;

/// What matters of an element when it is placed.
#[derive(Clone, Copy)]
pub struct Block {
    rows: u32,
    columns: u32,
    meaning: Meaning,
    interpolation: Interpolation,
    bits: u32,
}

impl Block {
    /// Without native 16-bit types, every number takes a whole column.
    pub fn of(element: &Element, meaning: Meaning, native_16_bit: bool) -> Self {
        let bits = if native_16_bit && element.ty.bits() == 16 { 16 } else { 32 };
        Self {
            rows: element.rows(),
            columns: element.columns,
            meaning,
            interpolation: element.interpolation,
            bits,
        }
    }

    /// Within a row, ranks never fall from left to right.
    fn rank(self) -> u8 {
        match self.meaning {
            Meaning::Arbitrary => 0,
            Meaning::Generated => 2,
            _ => 1,
        }
    }

    /// Whether its row must not be part of an array, or of any array but its own.
    fn fixes_indexing(self) -> bool {
        matches!(self.meaning, Meaning::System | Meaning::Generated | Meaning::TessFactor)
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    cells: [Option<Block>; 4],
    /// Bit 0 is set if an array goes on in the row before, and bit 1 for the row after.
    links: u8,
}

/// The rows of one stream of a signature.
pub struct Grid(Vec<Row>);

impl Grid {
    pub fn new(rows: u32) -> Self {
        Self(vec![Row::default(); rows as usize])
    }

    fn links(block: Block, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < block.rows) << 1
    }

    /// Why a block cannot start at this row and column, as the end of a sentence.
    pub fn conflict(&self, block: Block, (first, column): (u32, u32)) -> Option<&'static str> {
        if first.saturating_add(block.rows) > self.0.len() as u32 || column + block.columns > 4 {
            return Some("lies outside the signature");
        }
        (0..block.rows).find_map(|at| {
            let (row, links) = (&self.0[(first + at) as usize], Self::links(block, at));
            let clashes_with_array = match block.meaning {
                Meaning::TessFactor => row.links & !links != 0,
                _ => block.fixes_indexing() && row.links != 0,
            };
            if clashes_with_array {
                return Some("is a system value in a row of an array");
            }
            (0..).zip(row.cells).find_map(|(position, other)| {
                let other = other?;
                let (left, right) = if position < column { (other, block) } else { (block, other) };
                let has_mode = other.interpolation != Interpolation::None;
                let faults = [
                    (
                        (column..column + block.columns).contains(&position),
                        "overlaps another element",
                    ),
                    (
                        other.fixes_indexing() && links & !row.links != 0,
                        "is an array in a row of a system value",
                    ),
                    (
                        has_mode && other.interpolation != block.interpolation,
                        "shares a row with another interpolation mode",
                    ),
                    (other.bits != block.bits, "shares a row with numbers of another width"),
                    (
                        left.rank() > right.rank(),
                        "breaks the order of a row: arbitrary, system, then generated values",
                    ),
                ];
                faults.into_iter().find(|fault| fault.0).map(|fault| fault.1)
            })
        })
    }

    pub fn place(&mut self, block: Block, (first, column): (u32, u32)) {
        for at in 0..block.rows {
            let row = &mut self.0[(first + at) as usize];
            row.links |= Self::links(block, at);
            row.cells[column as usize..][..block.columns as usize].fill(Some(block));
        }
    }

    pub fn has_room_for_view(&mut self) -> bool {
        let (meaning, interpolation) = (Meaning::Generated, Interpolation::Constant);
        self.place_first(
            Block { rows: 1, columns: 1, meaning, interpolation, bits: 32 },
            0..ROWS,
            0,
        )
        .is_some()
    }

    fn place_first(
        &mut self,
        block: Block,
        rows: std::ops::Range<u32>,
        least_column: u32,
    ) -> Option<(u32, u32)> {
        let mut starts = rows.flat_map(|row| (least_column..4).map(move |column| (row, column)));
        let start = starts.find(|&start| self.conflict(block, start).is_none())?;
        self.place(block, start);
        Some(start)
    }
}

/// Gives each element its start, in list order, so that a longer list never moves an earlier one.
/// An error is the position of an element that finds no room.
pub fn pack(
    elements: &mut [Element],
    stage: Stage,
    side: Side,
    native_16_bit: bool,
) -> Result<(), usize> {
    let mut streams: [_; 4] = std::array::from_fn(|_| Packer::new());
    let mut stacked = 0;
    for (position, element) in elements.iter_mut().enumerate() {
        let meaning = element.semantic.meaning(stage, side).ok_or(position)?;
        let block = Block::of(element, meaning, native_16_bit);
        let packer = streams.get_mut(element.stream as usize).ok_or(position)?;
        let start = match meaning {
            Meaning::Unpacked => {
                element.start = None;
                continue;
            }
            Meaning::Target => Some((element.indices[0], 0)),
            // The input assembler fills whole rows.
            _ if (stage, side) == (Stage::Vertex, Side::Input) => {
                stacked += block.rows;
                (stacked <= ROWS).then_some((stacked - block.rows, 0))
            }
            Meaning::ClipOrCull => packer.place_distances(block),
            Meaning::TessFactor if block.rows > 1 => packer.grid.place_first(block, 0..ROWS, 3),
            _ => packer.grid.place_first(block, 0..ROWS, 0),
        };
        element.start = Some(start.ok_or(position)?);
    }
    Ok(())
}

struct Packer {
    grid: Grid,
    /// Clip and cull distances have two whole rows to themselves.
    distances: Grid,
    /// The rows of `grid` that those have been given so far.
    distance_rows: Vec<u32>,
}

impl Packer {
    fn new() -> Self {
        Self { grid: Grid::new(ROWS), distances: Grid::new(2), distance_rows: Vec::new() }
    }

    fn place_distances(&mut self, block: Block) -> Option<(u32, u32)> {
        let (row, column) = self.distances.place_first(block, 0..2, 0)?;
        let missing = (row + block.rows).saturating_sub(self.distance_rows.len() as u32);
        if missing > 0 {
            let rows = match self.distance_rows[..] {
                [first] if block.rows > 1 => first + 1..ROWS,
                _ => 0..ROWS,
            };
            let (first, _) =
                self.grid.place_first(Block { rows: missing, columns: 4, ..block }, rows, 0)?;
            self.distance_rows.extend(first..first + missing);
        }
        let is_contiguous = block.rows == 1 || self.distance_rows[0] + 1 == self.distance_rows[1];
        is_contiguous.then(|| (self.distance_rows[row as usize], column))
    }
}
