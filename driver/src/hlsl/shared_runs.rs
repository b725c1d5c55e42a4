//! Clang takes longer to start than to compile a small shader, so a batch gives it many at once.
//!
//! Each becomes a small file with its macros, its prelude and its text. Only a silent success is
//! taken from such a run. Any other source gets a run of its own, and so has its usual messages.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use llvm::diagnostic::Fallible;

use super::HlslOptions;
use super::clang::{self, Output, PRELUDE_START, Text, for_front_end, temporary_fault};
use crate::included::IncludeList;

/// Clang frees nothing between its inputs.
const MOST_INPUTS: usize = 128;
/// Marks the start of each input in clang's messages and in its tokens.
const MARK: &str = "dxil-opt-next";
/// Clang begins each input's records with this one of its own.
const FIRST_RECORD: &str = "| struct __NSConstantString_tag\n";

/// A run that a source is waiting for.
pub struct Request<'a> {
    pub options: &'a HlslOptions,
    pub path: &'a Path,
    pub run: Run,
}

pub struct Run {
    /// `None` for the file as it is.
    pub tokens: Option<String>,
    pub prelude: String,
    pub front_end: Vec<OsString>,
}

impl Request<'_> {
    /// Requests with one key can share a run.
    pub fn key(&self) -> impl Ord + use<> {
        let options = self.options;
        let folders = self.run.tokens.is_none().then(|| options.includes.clone());
        (options.clang.clone(), options.arguments(), self.run.front_end.clone(), folders)
    }

    fn run_alone(&self) -> Fallible<Output> {
        let text = self.run.tokens.as_deref().map_or(Text::File(self.path), Text::Preprocessed);
        clang::run(self.options, &text, &self.run.prelude, &self.run.front_end)
    }

    /// `root` leads from anywhere to the current folder. The prelude is in `number.h`.
    fn input(&self, number: usize, root: &str) -> String {
        let pragmas = [
            "clang diagnostic push",
            "clang diagnostic warning \"-W#pragma-messages\"",
            &format!("message(\"{MARK}\")"),
            "clang diagnostic pop",
        ];
        let mut text: String = pragmas.map(|it| format!("#pragma {it}\n")).concat();
        if let Some(tokens) = &self.run.tokens {
            return format!("{text}#include \"{number}.h\"\n{tokens}");
        }
        for define in self.options.defines.iter().map(|it| it.to_string_lossy()) {
            let (name, value) = define.split_once('=').unwrap_or((&define, "1"));
            text += &format!("#define {name} {value}\n");
        }
        let path = Path::new(root).join(clang::file_argument(self.path));
        format!(
            "{text}#include \"{number}.h\"\n#line 1 \"{MARK}\"\n#include \"{}\"\n",
            path.display()
        )
    }

    /// The name that a run of its own would have given to a file.
    fn usual_name(&self, name: &str, root: &str) -> String {
        let source = clang::file_argument(self.path);
        match name.strip_prefix(root) {
            Some(name) if source != name && Path::new(&source).parent() == Some("".as_ref()) => {
                format!("./{name}")
            }
            relative => relative.unwrap_or(name).into(),
        }
    }
}

/// Whether a source's name and macros mean the same inside a directive.
pub fn can_share(options: &HlslOptions, path: &Path) -> bool {
    let is_plain = |text: &str| {
        !text.contains(|it: char| it.is_control() || it == '\\') && !text.contains("/*")
    };
    options.front_end.is_empty()
        && options.rootsig_define.is_none()
        && path.to_str().is_some_and(|name| is_plain(name) && !name.contains('"'))
        && options.defines.iter().all(|define| define.to_str().is_some_and(is_plain))
}

/// The requests have one key.
pub fn run(requests: &[&Request<'_>]) -> Vec<Fallible<Output>> {
    let (mut outputs, mut size) = (Vec::new(), MOST_INPUTS);
    while outputs.len() < requests.len() {
        let rest = &requests[outputs.len()..];
        let group = &rest[..size.min(rest.len())];
        let mut shared = if group.len() > 1 {
            run_together(group).ok().flatten().unwrap_or_default()
        } else {
            Vec::new()
        };
        // An error spoils all later inputs, so groups shrink while errors are common.
        size = if shared.len() == group.len() {
            (2 * size).min(MOST_INPUTS)
        } else {
            (group.len() / 2).max(2)
        };
        shared.resize(group.len().min(shared.len() + 1), None);
        outputs.extend(
            shared
                .into_iter()
                .zip(group)
                .map(|(output, request)| output.map_or_else(|| request.run_alone(), Ok)),
        );
    }
    outputs
}

/// Gives the outputs up to the first input that fails, with `None` for one that has warnings.
fn run_together(requests: &[&Request<'_>]) -> Fallible<Option<Vec<Option<Output>>>> {
    let folder = tempfile::TempDir::with_prefix("dxil-opt-").map_err(temporary_fault)?;
    // No user writes these dots, so a name that begins so has come by way of our input.
    let root = format!("{}/./././", std::env::current_dir().map_err(temporary_fault)?.display());
    let inputs: Vec<_> =
        (0..requests.len()).map(|it| folder.path().join(format!("{it}.hlsl"))).collect();
    for (number, (request, input)) in requests.iter().zip(&inputs).enumerate() {
        let prelude = format!("{PRELUDE_START}{}", request.run.prelude);
        std::fs::write(input.with_extension("h"), prelude).map_err(temporary_fault)?;
        std::fs::write(input, request.input(number, &root)).map_err(temporary_fault)?;
    }

    let (first, list) = (requests[0], IncludeList::new()?);
    let mut front_end = first.run.front_end.clone();
    front_end.retain(|it| it != "-fcolor-diagnostics");
    let mut clang = clang::command(first.options, &front_end);
    if first.run.tokens.is_none() {
        clang.args(clang::source_arguments(first.options, &list));
    }
    // The driver would start a front end for each input, and name one output for all.
    clang.arg("-fsyntax-only").args(for_front_end(["-fno-caret-diagnostics"]));
    clang.args(for_front_end(&inputs[..inputs.len() - 1])).arg("--").args(inputs.last());
    let output = clang::execute(clang)?;

    let (printed, messages) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let messages: Vec<_> =
        messages.split(&format!("warning: {MARK} [-W#pragma-messages]\n")).skip(1).collect();
    let start = match first.run.front_end.iter().any(|it| it == "-E") {
        true => format!("# 1 \"{MARK}\"\n"),
        false if clang::makes_bitcode(&first.run.front_end) => FIRST_RECORD.into(),
        false => "TranslationUnitDecl ".into(),
    };
    let printed: Vec<_> = printed.split(&start).skip(1).collect();
    let names = list.all()?;
    let mut names = names.split(|name| name.starts_with(folder.path())).skip(1);
    if output.status.code().is_none()
        || printed.len() != requests.len()
        || messages.len() != requests.len()
    {
        return Ok(None);
    }
    let failed = messages
        .iter()
        .position(|text| text.contains("error: "))
        .or((!output.status.success()).then_some(0));
    let read = |index: usize| {
        let (request, names) = (requests[index], names.next().unwrap_or_default());
        // Only the start of the next mark's line may be left.
        if messages[index].contains('\n') {
            return None;
        }
        let usual =
            |name: &PathBuf| PathBuf::from(request.usual_name(&name.to_string_lossy(), &root));
        let included = names
            .iter()
            .map(usual)
            .filter(|it| it.is_file() && *it != clang::file_argument(request.path))
            .collect();
        let (stdout, records) =
            match (clang::makes_bitcode(&request.run.front_end), &request.run.tokens) {
                (true, _) => {
                    (std::fs::read(inputs[index].with_extension("bc")).ok()?, printed[index].into())
                }
                (false, Some(_)) => ([&start, printed[index]].concat().into(), String::new()),
                (false, None) => {
                    (with_usual_names(printed[index], request, &root)?.into(), String::new())
                }
            };
        Some(Output { stdout, records, included, ..Output::default() })
    };
    Ok(Some((0..failed.unwrap_or(requests.len())).map(read).collect()))
}

/// The preprocessor's output for just the source.
fn with_usual_names(printed: &str, request: &Request<'_>, root: &str) -> Option<String> {
    let own = printed.split_once(&format!("# 2 \"{MARK}\" 2"))?.0;
    let rename = |line: &str| {
        let Some((number, rest)) = line.split_once('"').filter(|_| line.starts_with("# ")) else {
            return Some(line.to_owned());
        };
        // A name with escapes would not be found by its beginning.
        let (name, flags) = rest.rsplit_once('"').filter(|it| !it.0.contains('\\'))?;
        Some(format!("{number}\"{}\"{flags}", request.usual_name(name, root)))
    };
    own.split_inclusive('\n').map(rename).collect()
}
