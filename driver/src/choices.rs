//! The options of `dxc` that a module states in its flags, attributes and metadata.

use dxil_passes::context::Context;
use dxil_passes::context::target::{ALL_RESOURCES_BOUND_FLAG, RESOURCES_MAY_ALIAS_FLAG};
use llvm::Module;
use llvm::diagnostic::{Outcome, error};

/// The choices are stated after this pass. By then a kernel has its entry point, and a stated
/// validator version no longer passes for a sign of clang's HLSL.
pub const AFTER_PASS: &str = "dxil-adapt-clang";

#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Choices {
    /// What becomes of denormal floats, from shader model 6.2 on
    #[cfg_attr(feature = "cli", arg(long, value_name = "MODE", value_parser = ["any", "preserve", "ftz"]))]
    denorm: Option<String>,

    /// Promise the driver that every resource is bound
    #[cfg_attr(feature = "cli", arg(long, alias = "all_resources_bound"))]
    all_resources_bound: bool,

    /// Tell the driver that resources may share memory
    #[cfg_attr(feature = "cli", arg(long, alias = "res_may_alias"))]
    res_may_alias: bool,

    /// Write the container for this version of the validator, such as 1.7
    #[cfg_attr(feature = "cli", arg(long, value_name = "VERSION", value_parser = parse_version))]
    validator_version: Option<u32>,
}

impl Choices {
    pub fn state_in(&self, module: &mut Module, cx: &Context) -> Outcome {
        if *self == Self::default() {
            return Ok(());
        }
        module.edit(|b| {
            let model = cx.target(**b)?.model;
            if let Some(mode) = &self.denorm {
                if model < 2 {
                    return Err(error!("-denorm needs shader model 6.2, and this is 6.{model}"));
                }
                b.definitions().for_each(|it| b.set_string_attribute(it, "fp32-denorm-mode", mode));
            }
            if let Some(minor) = self.validator_version {
                b.set_named_metadata(c"dx.valver", &[b.metadata_words(&[1, minor])]);
                let nearest = cx.target(**b)?.validator;
                if nearest != minor {
                    return Err(error!(
                        "validator 1.{minor} cannot be used for shader model 6.{model}"
                    )
                    .help(format!("the nearest that can is 1.{nearest}")));
                }
            }
            if self.all_resources_bound {
                b.set_module_flag(ALL_RESOURCES_BOUND_FLAG);
            }
            if self.res_may_alias {
                b.set_module_flag(RESOURCES_MAY_ALIAS_FLAG);
            }
            Ok(())
        })
    }
}

/// Gives the N of 1.N.
fn parse_version(text: &str) -> Result<u32, &'static str> {
    let minor = text.strip_prefix("1.").and_then(|minor| minor.parse().ok());
    minor.ok_or("give a version such as 1.8; every container is verified and signed")
}
