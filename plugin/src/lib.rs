//! The pass plugin for `opt` and `clang`.

use std::ffi::CStr;

use dxil_passes::context::{Architecture, Context, Options, render_untitled};
use dxil_passes::pipeline;
use llvm::Module;

struct DxilOpt;

llvm::export_plugin!(DxilOpt);

impl llvm::plugin::Plugin for DxilOpt {
    const NAME: &CStr = c"dxil-opt";
    const VERSION: &CStr =
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => panic!("a version has no NUL"),
        };
    const BEFORE_ANY_PASS: &CStr = c"dxil-correct-attributes";
    const AROUND_PIPELINES: [&CStr; 2] = [c"dxil-guard-optimizer", c"dxil-pipeline"];

    fn serves(triple: &str) -> bool {
        Architecture::of(triple) == Architecture::Dxil
    }

    fn has_pass(name: &str) -> bool {
        pipeline::find(name).is_some()
    }

    /// Scripts for LLVM's DirectX back end put these in `function(...)`.
    fn may_nest(name: &str) -> bool {
        ["dxil-forward-handle-accesses", "dxil-legalize", "dxil-resource-access", "dxil-scalarizer"]
            .contains(&name)
    }

    fn run(name: &str, module: &mut Module) -> (Vec<String>, Option<String>) {
        let context = Context::new(&module.triple(), Options::default());
        let pass = pipeline::find(name).expect("the host asks only for passes that we have");
        // The host may stop at the first error, so all go into one.
        let error = pass.run(module, &context).err().map(|errors| {
            errors
                .into_iter()
                .map(|error| render_untitled(&error))
                .collect::<Vec<_>>()
                .join("\nerror: ")
        });
        (context.take_warnings().iter().map(render_untitled).collect(), error)
    }
}
