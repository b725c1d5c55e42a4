//! The line tables of a module in the writer's model.

use dxil::bitcode::model::{self, Location, MetadataId};

use crate::context::metadata::SOURCE_LISTS;
use crate::ir::{Frame, Function, Map, Metadata, Set, Value, View};

pub struct Lines<'a> {
    /// The names of the files whose text the module has.
    shown_files: Set<Metadata<'a>>,
    functions: Map<Metadata<'a>, MetadataId>,
    listed: Vec<MetadataId>,
    /// The function of the source that the current function stands for.
    owner: Option<Frame<'a>>,
    first_file: Option<MetadataId>,
}

impl<'a> Lines<'a> {
    pub fn new(view: View<'a>) -> Self {
        let files = view.named_metadata(SOURCE_LISTS[0]).into_iter();
        let shown_files = files.filter_map(|file| file.operands().first().copied()).collect();
        let (functions, listed, owner, first_file) = Default::default();
        Self { shown_files, functions, listed, owner, first_file }
    }

    /// An entry point that a front end generates has no lines of its own, and holds the code of
    /// several functions. It stands for the one with the most. `code` names it in the model.
    pub fn begin(&mut self, module: &mut model::Module, function: Function<'a>, code: MetadataId) {
        let outermost: Vec<_> =
            function.instructions().filter_map(|it| it.frames().pop()).collect();
        let mut counts: Map<_, usize> = Map::default();
        outermost.iter().for_each(|frame| *counts.entry(frame.function).or_default() += 1);
        self.owner = outermost.into_iter().max_by_key(|frame| counts[&frame.function]);
        if let Some(owner) = self.owner {
            let file = add_file(module, owner.function_file);
            self.first_file.get_or_insert(file);
            let name = owner.name.as_string().unwrap_or_default();
            self.functions.insert(
                owner.function,
                module.add_source_function(&name, file, owner.function_line, Some(code)),
            );
            self.listed.push(self.functions[&owner.function]);
        }
    }

    pub fn location(
        &mut self,
        module: &mut model::Module,
        instruction: Value<'a>,
    ) -> Option<Location> {
        let (mut frames, owner) = (instruction.frames(), self.owner?);
        // What an optimizer has made of several lines belongs to the call that holds them all. So
        // does code from a compiler's own header.
        let shown =
            frames.iter().position(|it| it.line != 0 && self.shown_files.contains(&it.file));
        frames.drain(..shown.or_else(|| frames.iter().position(|it| it.line != 0))?);
        if frames.last()?.function != owner.function {
            frames.push(Frame {
                line: owner.function_line,
                column: 0,
                file: owner.function_file,
                ..owner
            });
        }
        frames.into_iter().rev().fold(None, |call, frame| {
            let inlined_at = call.map(|call| module.add_location(call));
            Some(Location {
                line: frame.line,
                column: frame.column,
                scope: self.scope(module, frame),
                inlined_at,
            })
        })
    }

    fn scope(&mut self, module: &mut model::Module, frame: Frame<'a>) -> MetadataId {
        let function = *self.functions.entry(frame.function).or_insert_with(|| {
            let (name, file) =
                (frame.name.as_string().unwrap_or_default(), add_file(module, frame.function_file));
            let function = module.add_source_function(&name, file, frame.function_line, None);
            self.listed.push(function);
            function
        });
        if frame.file == frame.function_file {
            return function;
        }
        let file = add_file(module, frame.file);
        module.add_block_in_file(function, file)
    }

    pub fn finish(self, module: &mut model::Module) {
        let file = self.first_file.unwrap_or_else(|| module.add_file(b""));
        module.add_compile_unit(file, "dxil-opt", self.listed);
    }
}

fn add_file(module: &mut model::Module, name: Metadata<'_>) -> MetadataId {
    module.add_file(&name.as_string().unwrap_or_default())
}
