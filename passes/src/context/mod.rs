//! What every pass may know: the target, the options, where warnings go, and how DXIL's ops,
//! resources and [`Program`](dxil::Program) look in a module.

pub mod handles;
pub mod intrinsic_forms;
pub mod limits;
pub mod metadata;
pub mod op_calls;
mod pass;
pub mod pointees;
mod render;
pub mod resource;
pub mod root_signature;
pub mod semantics;
pub mod target;
pub mod texture_calls;

use std::cell::RefCell;

use dxil::Stage;
pub use pass::{Pass, catch_panic, pass};
pub use render::{render, render_untitled};
pub use target::{Architecture, Target};

use crate::diagnostic::{Diagnostic, Diagnostics, Fallible};
use crate::ir::{Module, View};

/// The choices that are not in the module.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// From 1 to 3, the level at which `dxil-optimize` runs LLVM's optimizer.
    pub optimization_level: u8,
    /// Whether to compute carries without op 44, which some translators of DXIL get wrong.
    pub no_carry_ops: bool,
    /// Whether the container gets the line tables of the module.
    pub debug_info: bool,
}

/// Which kernel becomes the shader, and what its host will choose. `docs/kernels.md` has the rules.
#[derive(Clone, Default)]
pub struct KernelOptions {
    /// Without one, the module's only kernel.
    pub name: Option<String>,
    pub threads: Option<[u32; 3]>,
    pub shared_bytes: Vec<u32>,
    pub variables: Vec<String>,
}

/// It lasts for one compilation. All that one pass leaves for the next is in the module.
pub struct Context {
    pub options: Options,
    /// It is there if the input is a module of kernels.
    pub kernel: Option<KernelOptions>,
    triple: String,
    /// The shader model and the stage. Only a pass that needs them reports a triple that has none.
    profile: Fallible<(u32, Stage)>,
    has_every_type: bool,
    warnings: RefCell<Diagnostics>,
}

impl Context {
    /// `triple` names what to compile for, which need not be what the module was written for.
    pub fn new(triple: &str, options: Options) -> Self {
        Self {
            options,
            kernel: None,
            triple: triple.into(),
            profile: target::parse_triple(triple),
            has_every_type: false,
            warnings: RefCell::default(),
        }
    }

    /// For a pass that runs before any shader model is chosen, and so leaves 16-bit types alone.
    pub fn without_model(options: Options) -> Self {
        Self { has_every_type: true, ..Self::new("", options) }
    }

    pub fn triple(&self) -> &str {
        &self.triple
    }

    pub fn architecture(&self) -> Architecture {
        Architecture::of(&self.triple)
    }

    /// The target, with the validator and the 16-bit types that the module asks for.
    pub fn target(&self, view: View<'_>) -> Fallible<Target> {
        let (model, stage) = self.profile.clone()?;
        let mut target = Target::new(view, model, stage);
        target.native_16_bit |= self.has_every_type && !target.minimum_precision;
        Ok(target)
    }

    pub fn target_of(&self, module: &Module) -> Fallible<Target> {
        module.inspect(|view| self.target(view))
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take().into_iter().collect()
    }
}
