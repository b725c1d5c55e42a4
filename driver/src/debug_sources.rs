//! Puts the text of a source into its module, for a debugger to show.

use dxil_passes::context::metadata::SOURCE_LISTS;
use llvm::Module;
use llvm::diagnostic::Outcome;

/// What makes clang's front end write line tables that do not depend on the current folder.
pub const LINE_TABLES: [&str; 2] =
    ["-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=."];

pub struct DebugSources {
    /// Each file's name and text. The main one is the first.
    pub files: Vec<(String, Vec<u8>)>,
    pub defines: Vec<String>,
    pub arguments: Vec<String>,
}

impl DebugSources {
    pub fn add_to(&self, module: &mut Module) -> Outcome {
        module.edit(|b| {
            let strings = |texts: &[String]| {
                vec![b.metadata_node(
                    &texts.iter().map(|it| b.metadata_string(it)).collect::<Vec<_>>(),
                )]
            };
            let files = self.files.iter().map(|(name, text)| {
                b.metadata_node(&[b.metadata_string(name), b.metadata_string(text)])
            });
            let main = strings(&[self.files[0].0.clone()]);
            let lists = [files.collect(), strings(&self.defines), main, strings(&self.arguments)];
            SOURCE_LISTS
                .iter()
                .zip(lists)
                .for_each(|(name, nodes)| b.set_named_metadata(name, &nodes));
            Ok(())
        })
    }
}
