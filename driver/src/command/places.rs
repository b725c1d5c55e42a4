//! Rewrites the `file:line:column:` that begins a message, clang's or ours, for other editors.

use std::borrow::Cow;
use std::cell::Cell;

use anstream::adapter::strip_str;

const LEVELS: [&str; 5] = ["error:", "fatal error:", "warning:", "note:", "remark:"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Form {
    Clang,
    #[value(alias = "msvc-fallback")]
    Msvc,
    Vi,
}

thread_local! {
    static FORM: Cell<Form> = const { Cell::new(Form::Clang) };
}

/// Holds for this thread, until the next choice.
pub fn choose(form: Form) {
    FORM.set(form);
}

pub fn in_chosen_form(messages: &str) -> Cow<'_, str> {
    if FORM.get() == Form::Clang {
        return messages.into();
    }
    messages.split_inclusive('\n').map(|line| rewrite(line).unwrap_or(line.into())).collect()
}

fn rewrite(line: &str) -> Option<String> {
    // A quote of the source is indented, or begins with its line's number.
    let plain = strip_str(line).to_string();
    if plain.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ').starts_with('|') {
        return None;
    }
    let (place, rest) =
        line.match_indices(": ").map(|(at, _)| line.split_at(at)).find(|(_, rest)| {
            let rest = strip_str(&rest[2..]).to_string();
            LEVELS.iter().any(|level| rest.starts_with(level))
        })?;
    let mut fields = place.rsplitn(3, ':');
    let [column, line] = [(); 2].map(|()| fields.next()?.parse::<u32>().ok());
    let (file, line, column) = (fields.next()?, line?, column?);
    Some(match FORM.get() {
        Form::Vi => format!("{file} +{line}:{column}{rest}"),
        _ => format!("{file}({line},{column}){rest}"),
    })
}
