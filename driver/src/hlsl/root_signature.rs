//! `-rootsig-define`. Clang's own option takes only a macro of plain strings, and needs it in the
//! text that it compiles, which may be preprocessed. So it gets a macro of ours with the expansion.

use std::ffi::OsString;

use llvm::diagnostic::{Diagnostic, Fallible, error};

use super::HlslOptions;
use super::clang::{self, Text};
use super::tokens::lex;
use crate::compiler::Observer;

const OWN_MACRO: &str = "__dxil_opt_root_signature";

/// The arguments for clang's front end, in each run on this source.
pub fn arguments(
    options: &HlslOptions,
    source: Text<'_>,
    observer: &mut dyn Observer,
) -> Fallible<Vec<String>> {
    let Some(name) = &options.rootsig_define else { return Ok(Vec::new()) };
    let mut front_end = ["-E", "-P", "-fms-extensions"].map(OsString::from).to_vec();
    let mut text = Vec::new();
    match source {
        Text::File(path) => front_end.extend(["-include".into(), clang::file_argument(path)]),
        Text::Stream(bytes) => text.extend(bytes),
        Text::Preprocessed(tokens) => text.extend(tokens.bytes()),
    }
    text.extend(format!("\n\n#ifdef {name}\n{OWN_MACRO} {name}\n#endif\n").bytes());
    let output = clang::run(options, &Text::Stream(&text), "", &front_end)?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let Some((_, expansion)) = printed.rsplit_once(OWN_MACRO) else {
        // If the source is at fault, its compilation will say how.
        if output.status.success() && !options.no_warnings {
            let message =
                format!("-rootsig-define names `{name}`, which the source does not define");
            observer.warn(Diagnostic::warning(message));
        }
        return Ok(Vec::new());
    };
    let strings: Vec<_> = lex(expansion).into_iter().map(|token| token.text).collect();
    if strings.is_empty() || !strings.iter().all(|text| text.starts_with('"')) {
        return Err(error!("-rootsig-define names `{name}`, which is no string")
            .help(format!("write it as in `#define {name} \"UAV(u0)\"`")));
    }
    let define = format!("-D{OWN_MACRO}={}", strings.join(" "));
    Ok(vec![define, format!("-fdx-rootsignature-define={OWN_MACRO}")])
}
