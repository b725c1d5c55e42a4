//! What a module is compiled for: its triple, its versions and its entry points.

use dxil::{Entry, Stage, WaveSize};

use crate::diagnostic::{Fallible, error};
use crate::ir::{Function, Type, View};

pub const GROUPSHARED_SPACE: u32 = 3;
pub const CBUFFER_SPACE: u32 = 2;
pub const NODE_RECORD_SPACE: u32 = 6;
/// The variable through which DXC's libraries tell each other that a pixel has been discarded.
pub const HELPER_VARIABLE: &str = "dx.ishelper";
/// DXC makes a `break` depend on this constant, so that the wave operations before it stay in their loop.
pub const BREAK_CONDITION: &str = "dx.break.cond";
pub const NATIVE_16_BIT_FLAG: &str = "dx.nativelowprec";
pub const DISABLE_OPTIMIZATIONS_FLAG: &str = "dx.disable_optimizations";
pub const ALL_RESOURCES_BOUND_FLAG: &str = "dx.allresourcesbound";
pub const RESOURCES_MAY_ALIAS_FLAG: &str = "dx.resmayalias";
/// The module flag that makes `half` and `i16` Direct3D's minimum precision: 16 bits or more.
pub const MINIMUM_PRECISION_FLAG: &str = "dxil.minimum-precision";
/// The attribute of a function that the pipeline or a linker calls, although it is no entry point.
pub const KEPT: &str = "dxil.kept";
/// On a declaration: the name of the export that its calls go to in the end, and are not inlined from.
pub const STANDS_FOR: &str = "dxil.stands-for";
/// The attribute of an entry point that calls the constructors and destructors itself.
pub const RUNS_CONSTRUCTORS: &str = "dxil.runs-constructors";
const NEWEST_MODEL: u32 = 9;
const NEWEST_VALIDATOR: u32 = 10;
const DEFAULT_VALIDATOR: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    Dxil,
    Spirv,
    Amdgcn,
    Other,
}

impl Architecture {
    pub fn of(triple: &str) -> Self {
        let known = [("dxil", Self::Dxil), ("spirv", Self::Spirv), ("amdgcn", Self::Amdgcn)];
        known.iter().find(|(start, _)| triple.starts_with(start)).map_or(Self::Other, |row| row.1)
    }
}

#[derive(Clone, Copy)]
pub struct Target {
    /// The N of shader model 6.N and of DXIL 1.N.
    pub model: u32,
    pub stage: Stage,
    /// The N of validator version 1.N.
    pub validator: u32,
    /// Whether `i16` and `half` are the hardware's own. If not, we emulate them.
    pub native_16_bit: bool,
    /// Whether they stay although they are not, for the hardware to compute as it likes.
    pub minimum_precision: bool,
    /// Whether the module has been DXIL before. Its `fptrunc`, `frem` and the like then mean what
    /// Direct3D does for them, and not what LLVM says.
    pub computes_as_direct3d: bool,
}

impl Target {
    pub(super) fn new(view: View<'_>, model: u32, stage: Stage) -> Self {
        let version = view.named_metadata(c"dx.valver").first().map(|node| node.operands());
        let validator = match version.as_deref() {
            Some([major, minor]) if major.as_u32() == Some(1) => minor.as_u32(),
            _ => None,
        };
        let validator = validator.unwrap_or(DEFAULT_VALIDATOR).clamp(model, NEWEST_VALIDATOR);
        let native_16_bit = model >= 2 && view.has_module_flag(NATIVE_16_BIT_FLAG);
        let minimum_precision = !native_16_bit && view.has_module_flag(MINIMUM_PRECISION_FLAG);
        let computes_as_direct3d = !view.named_metadata(c"dx.shaderModel").is_empty();
        Self { model, stage, validator, native_16_bit, minimum_precision, computes_as_direct3d }
    }

    pub fn is_library(self) -> bool {
        self.stage == Stage::Library
    }

    /// Whether DXIL computes with a scalar type as it is.
    pub fn has_type(self, ty: Type<'_>) -> bool {
        use crate::ir::TypeKind::*;
        match ty.kind() {
            Int(1 | 32 | 64) | Float | Double => true,
            Int(16) | Half => self.native_16_bit || self.minimum_precision,
            _ => false,
        }
    }

    /// Whether a function is there for the world outside: an entry point, or a library's export.
    pub fn is_root(self, function: Function<'_>) -> bool {
        let is_export =
            function.is_visible_outside() || function.string_attribute("hlsl.export").is_some();
        let is_called = is_entry(function) || function.string_attribute(KEPT).is_some();
        !function.is_declaration() && (is_called || (self.is_library() && is_export))
    }
}

/// An empty triple is taken for a library's, so that a single pass runs on anything.
pub(super) fn parse_triple(triple: &str) -> Fallible<(u32, Stage)> {
    if triple.is_empty() {
        return Ok((0, Stage::Library));
    }
    let example = "give one such as `-mtriple=dxil-pc-shadermodel6.6-compute`";
    if !triple.starts_with("dxil") {
        return Err(error!("the triple `{triple}` is not a DXIL triple").help(example));
    }
    let mut fields = triple.split('-').skip_while(|field| !field.starts_with("shadermodel"));
    let model = match fields.next().and_then(|field| field.strip_prefix("shadermodel6")) {
        Some("") => Some(0),
        version => version.and_then(|version| version.strip_prefix('.')?.parse().ok()),
    };
    let model = model.filter(|&model| model <= NEWEST_MODEL).ok_or_else(|| {
        error!("the triple `{triple}` names no shader model from 6.0 to 6.{NEWEST_MODEL}")
            .help(example)
    })?;
    let stage = fields.next().map_or(Some(Stage::Library), Stage::from_name);
    let stage =
        stage.ok_or_else(|| error!("the triple `{triple}` names no shader stage").help(example))?;
    Ok((model, stage))
}

pub fn is_entry(function: Function<'_>) -> bool {
    function.string_attribute("hlsl.shader").is_some()
}

pub fn entry_stage(function: Function<'_>) -> Fallible<Option<Stage>> {
    let stage = |name: String| {
        Stage::from_name(&name)
            .ok_or_else(|| error!("`{name}` is no shader stage").within(function))
    };
    function.string_attribute("hlsl.shader").map(stage).transpose()
}

/// Reads an entry point's attributes, if it is one. Without a thread count it has zeros.
pub fn entry(function: Function<'_>) -> Fallible<Option<Entry>> {
    let Some(stage) = entry_stage(function)? else { return Ok(None) };
    let three = |key: &str| {
        let parse = |text: String| {
            let numbers: Option<Vec<u32>> =
                text.split(',').map(|n| n.trim().parse().ok()).collect();
            let numbers = numbers.and_then(|numbers| <[u32; 3]>::try_from(numbers).ok());
            numbers.ok_or_else(|| {
                error!("\"{key}\" is \"{text}\", not three numbers").within(function)
            })
        };
        function.string_attribute(key).map(parse).transpose()
    };
    let wave_size = three("hlsl.wavesize")?.filter(|&sizes| sizes != [0; 3]);
    Ok(Some(Entry {
        threads: three("hlsl.numthreads")?.unwrap_or_default(),
        wave_size: wave_size.map(|[min, max, preferred]| match max == min {
            true => WaveSize { min, max: 0, preferred: 0 },
            false => WaveSize { min, max, preferred },
        }),
        ..Entry::new(function.name_bytes(), stage)
    }))
}
