//! With dxc, a loop that is marked `[unroll(N)]` ends after N rounds. For clang, N is only a hint.

use super::loop_variables::statement_end;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;

fn bounds(tokens: &Tokens) -> impl Iterator<Item = usize> {
    tokens.find(|text| text.eq_ignore_ascii_case("unroll")).filter(|&at| tokens.text(at + 1) == "(")
}

pub fn may_be_there(tokens: &Tokens) -> bool {
    bounds(tokens).next().is_some()
}

pub fn count_rounds(tokens: &Tokens, edits: &mut Edits) {
    bounds(tokens).for_each(|at| _ = count(tokens, at, edits));
}

fn count(tokens: &Tokens, attribute: usize, edits: &mut Edits) -> Option<()> {
    let mut start = attribute.checked_sub(1).filter(|&open| tokens.text(open) == "[")?;
    while tokens.before(start) == "]" {
        start = tokens.partner(start - 1)?;
    }
    let keyword = tokens.level(start).find(|&at| tokens.text(at) != "[")?;
    let body = match tokens.text(keyword) {
        "for" | "while" => tokens.partner(keyword + 1)? + 1,
        "do" => keyword + 1,
        _ => return None,
    };
    let (body, whole) =
        (body..statement_end(tokens, body)?, start..statement_end(tokens, keyword)?);
    let argument = attribute + 1..tokens.partner(attribute + 1)? + 1;
    let (most, left) = (tokens.spell(argument.clone()), format!("__rounds_{attribute}"));
    edits.remove(argument);
    edits.wrap(whole, format!("{{ int {left} = {most};"), "}");
    // A count of 0 sets no bound.
    edits.wrap(body, format!("{{ if ((bool){most} && {left}-- == 0) break;"), "}");
    Some(())
}
