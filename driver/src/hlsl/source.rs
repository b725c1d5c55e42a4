//! The way from one HLSL source to a module.
//!
//! Clang compiles the source as it is, unless the adapter may have something to mend. Then clang
//! preprocesses it, the adapter rewrites the tokens, and clang compiles those.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use dxil_passes::context::Context;
use dxil_passes::dialects::{self, clang_hlsl::mends, clang_hlsl::quirks};
use llvm::Module;
use llvm::diagnostic::{Diagnostic, Diagnostics, Fallible, Outcome, error};

use super::adapter::{self, Adapted};
use super::ahead::Replay;
use super::clang::{self, Output, Text};
use super::records::Records;
use super::shared_runs::{self, Run};
use super::tokens::{Tokens, lex};
use super::tree::Tree;
use super::{HlslOptions, linking, messages, prelude, preprocessed, reflection, root_signature};
use crate::compiler::Observer;
use crate::debug_sources::{DebugSources, LINE_TABLES};
use crate::input;

/// One error can hide the next, but a chain of them is seldom long.
const MOST_ROUNDS: usize = 16;

static HAS_WARNED_OF_CLANG_22: AtomicBool = AtomicBool::new(false);

/// Makes the prelude, which a run that has been made ahead does not need.
type Prelude<'a> = &'a dyn Fn() -> String;

pub struct Source<'a> {
    pub options: &'a HlslOptions,
    pub(super) path: &'a Path,
    text: Vec<u8>,
    /// Whether clang's messages have a terminal's colours.
    is_styled: bool,
    included: RefCell<Vec<PathBuf>>,
    /// `None` if clang has compiled the source as it is.
    adapted: RefCell<Option<Adapted>>,
    /// What clang has printed of the structs.
    records: RefCell<String>,
    /// What makes clang take the root signature that `-rootsig-define` names.
    root_signature: RefCell<Vec<String>>,
    /// Takes the place of clang while a batch translates ahead.
    replay: RefCell<Option<Replay>>,
    /// Clang's last output and its messages, once that has been done.
    ahead: RefCell<Option<(Output, String)>>,
    /// The bitcode that was last found sound, and its module.
    sound: RefCell<Option<(Vec<u8>, Module)>>,
}

impl<'a> Source<'a> {
    pub fn read(options: &'a HlslOptions, path: &'a Path, is_styled: bool) -> Fallible<Self> {
        let (included, adapted, records, root_signature, replay, ahead, sound) = Default::default();
        let text = input::read(path)?;
        let source = Self {
            options,
            path,
            text,
            is_styled,
            included,
            adapted,
            records,
            root_signature,
            replay,
            ahead,
            sound,
        };
        let text = source.text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&source.text);
        if text.trim_ascii().is_empty() {
            return Err(error!("`{}` is empty", source.name()));
        }
        if text.starts_with(dxil::container::MAGIC) && text.contains(&0) {
            return Err(error!("`{}` is a DXIL container, not HLSL", source.name()));
        }
        Ok(source)
    }

    pub fn name(&self) -> String {
        input::name(self.path)
    }

    /// The files that no output may replace. It is asked after the translation.
    pub fn included_files(&self) -> Vec<PathBuf> {
        self.included.borrow().clone()
    }

    /// Gives bitcode, and passes clang's messages on.
    pub fn translate(&self, has_lines: bool, observer: &mut dyn Observer) -> Fallible<Vec<u8>> {
        self.root_signature.replace(root_signature::arguments(
            self.options,
            self.as_text(),
            observer,
        )?);
        let (output, messages) = self.ahead.take().map_or_else(|| self.compile(has_lines), Ok)?;
        if has_crashed(&output) {
            tracing::debug!("{messages}");
            return Err(self
                .fault_of_clang("crashed on")
                .note(format!("it ended with {}", output.status)));
        }
        observer.relay(&messages::without_noise(&messages));
        if output.status.success() {
            self.records.replace(output.records);
            if has_lines && self.adapted.borrow().is_some() {
                return self
                    .translate_with_positions()
                    .ok_or_else(|| self.fault_of_clang("gave no source lines of"));
            }
            return Ok(output.stdout);
        }
        let error = error!("clang could not compile `{}`", self.name());
        Err(if self.is_named_22() { error.help(clang::HOW_TO_GET_23) } else { error })
    }

    /// Gives the preprocessor's output, and passes clang's messages on.
    pub fn preprocess(&self, observer: &mut dyn Observer) -> Fallible<Vec<u8>> {
        let output = self.run_on_source(&String::new, &["-E", "-fms-extensions"])?;
        observer.relay(&messages::without_noise(&String::from_utf8_lossy(&output.stderr)));
        let fault = || error!("clang could not preprocess `{}`", self.name());
        output.status.success().then_some(output.stdout).ok_or_else(fault)
    }

    pub(super) fn can_share_runs(&self) -> bool {
        !self.is_stream() && shared_runs::can_share(self.options, self.path)
    }

    /// Goes as far as the outputs in `replay` allow.
    pub(super) fn try_ahead(&self, replay: Replay) -> Replay {
        self.replay.replace(Some(replay));
        self.ahead.replace(self.compile(false).ok());
        self.replay.take().unwrap_or_default()
    }

    /// Gives clang's last output, and its messages in the user's terms.
    fn compile(&self, has_lines: bool) -> Fallible<(Output, String)> {
        let Some(output) = self.compile_as_written(has_lines)? else {
            return self.compile_adapted().map_err(|error| self.quote_line(error));
        };
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok((output, messages))
    }

    /// Reads what [`Self::translate`] gave.
    pub fn read_module(&self, bitcode: &[u8]) -> Result<Module, Diagnostics> {
        if let Some((_, module)) = self.sound.take().filter(|it| it.0 == bitcode) {
            return Ok(module);
        }
        dialects::read(bitcode, &self.name()).map_err(|errors| {
            let cause = self.adapted.borrow().as_ref().and_then(Adapted::cause_of_invalid_ir);
            if let Some(cause) = cause {
                return self.quote_line(cause).into();
            }
            let causes = errors.into_iter().map(|error| error.message.clone());
            causes.fold(self.fault_of_clang("made invalid IR of"), Diagnostic::note).into()
        })
    }

    /// Mends the module that clang has made, and looks for the faults that clang does not report.
    pub fn adapt(&self, module: &mut Module, cx: &Context) -> Outcome {
        module.inspect(|view| {
            if quirks::is_from_clang_22(view) && !self.options.no_warnings {
                if !HAS_WARNED_OF_CLANG_22.swap(true, Ordering::Relaxed) {
                    cx.warn(clang_22_warning());
                }
                quirks::warn_of_packed_matrices(view, cx);
            }
            quirks::check_entry(view, cx, self.options.entry())
        })?;
        let adapted = self.adapted.borrow();
        let is_row_major = adapted.as_ref().map_or(self.options.row_major, Adapted::is_row_major);
        let (dump, transposed) =
            (self.records.borrow(), adapted.as_ref().map_or(Vec::new(), Adapted::transposed));
        let records =
            Records::parse(&dump, self.options.enable_16bit_types, is_row_major, &transposed);
        reflection::describe_buffers(module, &records)?;
        if self.options.is_library() {
            linking::add_twins(module, cx, &records, self.options.itanium_imports)?;
        }
        let warnings =
            adapted.iter().flat_map(|it| &it.warnings).filter(|_| !self.options.no_warnings);
        warnings.for_each(|warning| cx.warn(self.quote_line(warning.clone())));
        let mut keywords = adapted.as_ref().map(|it| it.keywords.clone()).unwrap_or_default();
        keywords.has_precise |= self.options.ieee_strict;
        mends::apply(module, &keywords, self.options.level.as_deref() != Some("d"))
    }

    /// The bitcode of a source that has been translated, with line tables.
    pub fn translate_with_positions(&self) -> Option<Vec<u8>> {
        let arguments = [&["-emit-llvm-bc"][..], &LINE_TABLES].concat();
        let output = match &*self.adapted.borrow() {
            Some(adapted) => {
                self.run_on_text(adapted, &adapted.tokens.print_in_place(), &arguments)
            }
            None => self.run_on_source(&prelude::whole, &arguments),
        };
        output.ok().filter(|output| output.status.success()).map(|output| output.stdout)
    }

    /// The source as a debugger needs it. It is asked after the translation.
    pub fn debug_sources(&self) -> DebugSources {
        let mut included = self.included_files();
        included.sort();
        included.dedup();
        let included = included
            .iter()
            .filter_map(|path| Some((path.display().to_string(), input::read(path).ok()?)));
        let texts = |words: &[OsString]| words.iter().map(|it| it.display().to_string()).collect();
        DebugSources {
            files: [(self.name(), self.text.clone())].into_iter().chain(included).collect(),
            defines: texts(&self.options.defines),
            arguments: texts(&self.options.arguments()),
        }
    }

    /// Adds the line of the user's files at which a diagnostic points.
    pub fn quote_line(&self, diagnostic: Diagnostic) -> Diagnostic {
        let line = diagnostic.position.as_ref().and_then(|position| {
            let text = self.text_of(&position.file)?;
            text.lines().nth((position.line as usize).checked_sub(1)?).map(str::to_owned)
        });
        line.iter().map(|line| line.trim_end()).fold(diagnostic, Diagnostic::with_source_line)
    }

    /// `None` if the adapter has to see the source.
    fn compile_as_written(&self, has_lines: bool) -> Fallible<Option<Output>> {
        let mut tokens = Tokens(lex(&String::from_utf8_lossy(&self.text)));
        for define in &self.options.defines {
            tokens.0.extend(lex(&format!("#define {}", define.display())));
        }
        if adapter::may_be_needed(&tokens, self.options) {
            return Ok(None);
        }
        let mut shows_all =
            !tokens.has(|text| text == "include") && self.options.front_end.is_empty();
        let add_included = |tokens: &mut Tokens| {
            let included = self.included_files();
            included
                .iter()
                .filter_map(|path| read_plain_file(path))
                .for_each(|text| tokens.0.extend(lex(&text)));
            !included.is_empty() && adapter::may_be_needed(tokens, self.options)
        };
        // Where clang's start is shared, asking it for the includes costs less than the whole prelude.
        if !shows_all && self.replay.borrow().is_some() {
            shows_all = self.run_on_source(&String::new, &["-E"])?.status.success();
            if shows_all && add_included(&mut tokens) {
                return Ok(None);
            }
        }
        let prelude = || if shows_all { prelude::lean(tokens.texts()) } else { prelude::whole() };
        let lines = if has_lines { &LINE_TABLES[..] } else { &[] };
        let output = self.run_on_source(&prelude, &[&["-emit-llvm-bc"], lines].concat())?;
        let is_needed = !shows_all && add_included(&mut tokens);
        Ok((!is_needed && self.is_sound(&output)).then_some(output))
    }

    fn compile_adapted(&self) -> Fallible<(Output, String)> {
        let read = |file: &str| self.text_of(file);
        let text = String::from_utf8_lossy(&self.text);
        let is_plain = self.options.defines.is_empty() && self.options.front_end.is_empty();
        let (tokens, early_messages) =
            match preprocessed::without_clang(&text, &self.name()).filter(|_| is_plain) {
                Some(tokens) => (tokens, String::new()),
                None => {
                    // Microsoft's extensions let an included file's path have backslashes.
                    let output = self.run_on_source(&String::new, &["-E", "-fms-extensions"])?;
                    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
                    if !output.status.success() {
                        return Ok((output, messages));
                    }
                    (preprocessed::parse(&String::from_utf8_lossy(&output.stdout), &read), messages)
                }
            };
        let mut adapted = Adapted::new(tokens, self.options)?;
        let mut output = None;
        if !adapter::needs_types(&adapted.tokens, self.options) {
            output = Some(self.run_on_tokens(&adapted, &["-emit-llvm-bc"])?);
        }
        let output = match output.filter(|output| self.is_sound(output)) {
            Some(output) => output,
            None => {
                self.mend_with_types(&mut adapted)?;
                self.run_on_tokens(&adapted, &["-emit-llvm-bc"])?
            }
        };
        let messages = String::from_utf8_lossy(&output.stderr);
        let messages = early_messages + &messages::relocate(&messages, &adapted.tokens, &read);
        self.adapted.replace(Some(adapted));
        Ok((output, messages))
    }

    /// Mends what clang refuses until it gives a whole tree, and then what it would get wrong.
    fn mend_with_types(&self, adapted: &mut Adapted) -> Fallible {
        for _ in 0..MOST_ROUNDS {
            let arguments = ["-ast-dump", "-Wno-everything", "-ferror-limit", "0"];
            let output = self.run_on_tokens(adapted, &arguments)?;
            let dump = String::from_utf8_lossy(&output.stdout);
            let tree = Tree::parse(&dump, &adapted.tokens);
            if output.status.success() {
                return adapted.mend_values(&tree, self.options);
            }
            if has_crashed(&output) {
                return Err(self.fault_of_clang("crashed on"));
            }
            if !adapted.mend_refusals(&tree, &String::from_utf8_lossy(&output.stderr)) {
                break;
            }
        }
        adapted.is_refused = true;
        Ok(())
    }

    /// Whether clang gave a valid module, without a sign of a fault that only types can mend.
    fn is_sound(&self, output: &Output) -> bool {
        let module = output
            .status
            .success()
            .then(|| dialects::read(&output.stdout, &self.name()).ok())
            .flatten();
        let module = module.filter(|module| !module.inspect(mends::has_sign_of_wrong_types));
        self.sound.replace(module.map(|module| (output.stdout.clone(), module)));
        self.sound.borrow().is_some()
    }

    /// Also notes the files that the preprocessor reads.
    fn run_on_source(&self, prelude: Prelude<'_>, arguments: &[&str]) -> Fallible<Output> {
        let mut arguments = self.front_end(arguments);
        let named = input::named_for_clang(self.path);
        if named.is_some() {
            arguments.extend(["-main-file-name".into(), self.path.into()]);
        }
        let stream = Text::Stream(named.as_deref().unwrap_or(&self.text));
        let text = if self.is_stream() { stream } else { Text::File(self.path) };
        let output = self.run(&text, prelude, &arguments)?;
        self.included.replace(output.included.clone());
        Ok(output)
    }

    fn run(
        &self,
        text: &Text<'_>,
        prelude: Prelude<'_>,
        front_end: &[OsString],
    ) -> Fallible<Output> {
        let Some(replay) = &mut *self.replay.borrow_mut() else {
            return clang::run(self.options, text, &prelude(), front_end);
        };
        replay.next(|| {
            let tokens =
                if let Text::Preprocessed(tokens) = *text { Some(tokens.into()) } else { None };
            Run { tokens, prelude: prelude(), front_end: front_end.into() }
        })
    }

    fn run_on_tokens(&self, adapted: &Adapted, arguments: &[&str]) -> Fallible<Output> {
        self.run_on_text(adapted, &adapted.tokens.print(), arguments)
    }

    /// `text` is a print of the tokens.
    fn run_on_text(&self, adapted: &Adapted, text: &str, arguments: &[&str]) -> Fallible<Output> {
        let mut arguments = self.front_end(arguments);
        arguments.push("-fno-caret-diagnostics".into());
        arguments.push(format!("-fmatrix-memory-layout={}", adapted.order.name()).into());
        // With every name before it, clang can say which one a misspelling meant.
        let prelude = || {
            if adapted.is_refused {
                prelude::whole()
            } else {
                prelude::lean(adapted.tokens.texts())
            }
        };
        let output = self.run(&Text::Preprocessed(text), &prelude, &arguments)?;
        // Without a tree the values were not mended, so nothing may come of these tokens.
        if adapted.is_refused && output.status.success() {
            return Err(self.fault_of_clang("gave no syntax tree of"));
        }
        Ok(output)
    }

    fn front_end(&self, arguments: &[&str]) -> Vec<OsString> {
        let colours = self.is_styled && !arguments.contains(&"-ast-dump");
        let colours = colours.then_some("-fcolor-diagnostics");
        let root_signature = self.root_signature.borrow();
        let arguments = arguments.iter().copied().chain(root_signature.iter().map(String::as_str));
        colours.into_iter().chain(arguments).map(OsString::from).collect()
    }

    fn as_text(&self) -> Text<'_> {
        if self.is_stream() { Text::Stream(&self.text) } else { Text::File(self.path) }
    }

    fn is_stream(&self) -> bool {
        input::is_stream(self.path) || input::is_in_memory(self.path) || !self.path.is_file()
    }

    fn text_of(&self, file: &str) -> Option<String> {
        if file == self.name() || (self.is_stream() && file == "<stdin>") {
            return Some(String::from_utf8_lossy(&self.text).into_owned());
        }
        read_plain_file(file.as_ref())
    }

    fn is_named_22(&self) -> bool {
        clang::program(self.options).ends_with("clang-22")
    }

    fn fault_of_clang(&self, deed: &str) -> Diagnostic {
        let error = error!("clang {deed} `{}`", self.name());
        error.help(match self.is_named_22() {
            true => clang::HOW_TO_GET_23,
            false => "this is a fault of clang; write the construct in another way, or use dxc",
        })
    }
}

/// Clang's driver may outlive its front end, and then prints the stack.
fn has_crashed(output: &Output) -> bool {
    let messages = String::from_utf8_lossy(&output.stderr);
    !output.status.success()
        && (output.status.code().is_none() || messages.lines().any(|line| line == "Stack dump:"))
}

/// Each process gives it once.
pub fn clang_22_warning() -> Diagnostic {
    Diagnostic::warning("clang 22 lays out some structs and matrices wrongly, without an error")
        .help(clang::HOW_TO_GET_23)
}

fn read_plain_file(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| input::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
