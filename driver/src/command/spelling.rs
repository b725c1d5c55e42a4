//! Rewrites options as `opt` and `dxc` spell them into the forms that clap reads.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Arg, Command};

use super::report::{self, Failure, ensure_usage};
use super::{lacking, words};
use crate::{input, steps, system};

/// The options of `dxc` whose value may be joined on. It takes them after `/` too, as it does the others.
const DXC_JOINED: [&str; 16] =
    ["Fo", "Fc", "Fd", "Fe", "Fh", "Fi", "MF", "Vn", "HV", "denorm", "T", "E", "D", "I", "O", "W"];
const DXC_OTHERS: &str = "\
    Zi Zsb Zpr Zpc Gis Ges Vd WX M MD P Fre Frs Fsh Qembed_debug Qstrip_debug Qstrip_reflect \
    Qstrip_reflect_from_dxil Qstrip_rootsignature Qstrip_priv enable-16bit-types no-warnings nologo \
    help rootsig-define validator-version all_resources_bound all-resources-bound res_may_alias \
    res-may-alias";
/// Response files may name each other, and so form a loop.
const MOST_RESPONSE_FILES: usize = 1000;
const INPUT_EXTENSIONS: [&str; 6] = ["ll", "bc", "hlsl", "cl", "cu", "dxil"];

/// Also puts the words of each response file in its place.
pub fn standardize(
    command: &Command,
    words: impl Iterator<Item = OsString>,
) -> Result<Vec<OsString>> {
    let (mut words, mut response_files) = (VecDeque::from_iter(words), 0);
    let mut standard: Vec<_> = words.pop_front().into_iter().collect();
    while let Some(word) = words.pop_front() {
        let body = match word.as_encoded_bytes() {
            b"--" => {
                standard.push(word);
                standard.extend(words);
                break;
            }
            [b'-', b'-', body @ ..] | [b'-', body @ ..] if !body.is_empty() => body,
            [b'/', body @ ..] if is_dxc_option(body) && !is_path(&word) => body,
            [b'@', name @ ..] if !name.is_empty() && !is_input(word.as_ref()) => {
                let path = PathBuf::from(system::os_string(name));
                let name = path.display();
                response_files += 1;
                ensure_usage!(
                    response_files <= MOST_RESPONSE_FILES,
                    "more than {MOST_RESPONSE_FILES} response files are read, the last being `{name}`",
                    "does it name itself?"
                );
                for line in words::read(&path).map_err(Failure::Usage)?.into_iter().rev() {
                    let line = line.words.map_err(Failure::Usage)?;
                    line.into_iter().rev().for_each(|word| words.push_front(word));
                }
                continue;
            }
            _ if is_unknown_option(&word) => {
                let message = format!("unknown option `{}`", word.display());
                return Err(report::usage(
                    message,
                    "--help lists the options; if this is a file, it does not exist",
                ));
            }
            _ => {
                standard.push(word);
                continue;
            }
        };
        let (option, value) = interpret(command, body)?;
        let needs_value = option.get_action().takes_values() && !option.is_require_equals_set();
        let mut spelled = OsString::from(match option.get_long() {
            Some(long) => format!("--{long}"),
            None => format!("-{}", String::from_iter(option.get_short())),
        });
        let joined = value.map(system::os_string);
        if let Some(value) = joined.or_else(|| needs_value.then(|| words.pop_front()).flatten()) {
            spelled.extend([OsStr::new("="), &value]);
        }
        standard.push(spelled);
    }
    Ok(standard)
}

fn is_dxc_option(body: &[u8]) -> bool {
    let takes_path = |name: &str| name.starts_with('F') || matches!(name, "MF" | "I");
    let before_value = body.split(|&byte| byte == b'=').next().unwrap_or_default();
    let begins = |name: &&str| {
        body.starts_with(name.as_bytes()) && (takes_path(name) || !before_value.contains(&b'/'))
    };
    DXC_JOINED.iter().any(begins)
        || DXC_OTHERS.split(' ').any(|name| name.as_bytes() == body)
        || lacking::includes(before_value)
}

/// Whether a word is written as an option, with a slash, a plus or a typographic dash, and names
/// no file. Taken for an input, it would turn the command into a batch.
fn is_unknown_option(word: &OsStr) -> bool {
    let (text, path) = (word.to_string_lossy(), Path::new(word));
    let is_missing = if text.starts_with('/') { !is_path(word) } else { !path.exists() };
    text.starts_with(['/', '+', '\u{2013}', '\u{2014}', '\u{2212}'])
        && text.len() > 1
        && is_missing
        && !input::has_extension(path, &INPUT_EXTENSIONS)
}

/// Whether a word that begins with `@` is the name of an input all the same.
fn is_input(path: &Path) -> bool {
    path.exists() || input::has_extension(path, &INPUT_EXTENSIONS)
}

/// Whether a word such as `/Images/blur.hlsl` begins with something in the root folder.
fn is_path(word: &OsStr) -> bool {
    Path::new(word).ancestors().any(|path| path.parent().is_some() && path.exists())
}

/// Finds the option that a word without its dashes means, and the value that is joined to it.
fn interpret<'c, 'w>(command: &'c Command, body: &'w [u8]) -> Result<(&'c Arg, Option<&'w [u8]>)> {
    let find = |wanted: &[u8]| {
        command.get_arguments().find(|option| match wanted {
            [letter] => option.get_short() == Some(char::from(*letter)),
            _ => long_names(option).any(|name| name.as_bytes() == wanted),
        })
    };
    let mut halves = body.splitn(2, |&byte| byte == b'=');
    let name = halves.next().unwrap_or_default();
    if let Some(option) = find(name) {
        return Ok((option, halves.next()));
    }
    if lacking::includes(name) && !str::from_utf8(body).is_ok_and(steps::is_pass) {
        return Err(lacking::refusal(&String::from_utf8_lossy(name)));
    }
    let joined =
        |name: &&str| Some((find(name.as_bytes())?, Some(body.strip_prefix(name.as_bytes())?)));
    let is_job_count = body.iter().skip(1).all(u8::is_ascii_digit);
    if let Some(found) = DXC_JOINED.iter().chain(is_job_count.then_some(&"j")).find_map(joined) {
        return Ok(found);
    }
    match find(b"passes") {
        Some(passes) if str::from_utf8(body).is_ok_and(steps::is_pass) => Ok((passes, Some(body))),
        _ => {
            let name = String::from_utf8_lossy(name);
            let known = command.get_arguments().flat_map(long_names).chain(steps::names());
            let help = match report::closest(&name, known) {
                Some(closest) => format!("did you mean `-{closest}`?"),
                None => "--help lists the options, and --print-passes the passes".into(),
            };
            Err(report::usage(format!("unknown option or pass `-{name}`"), help))
        }
    }
}

fn long_names(option: &Arg) -> impl Iterator<Item = &str> {
    option.get_long().into_iter().chain(option.get_all_aliases().into_iter().flatten())
}
