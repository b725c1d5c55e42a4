//! Calls that dxc resolves, and clang finds ambiguous.

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::messages::subject;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

/// A shader may define a function of the library anew. `::name` then finds only the shader's.
pub fn prefer_own(tokens: &Tokens, messages: &str, edits: &mut Edits) {
    let lines: Vec<_> = messages.lines().collect();
    for report in lines.chunk_by(|_, next| !next.contains("error: ")) {
        let Some((call, text)) = subject(report[0]) else { continue };
        let candidates = report.iter().filter(|line| line.contains("note: candidate function"));
        let (own, ours): (Vec<_>, Vec<_>) =
            candidates.map(|it| subject(it)).partition(Option::is_some);
        if let [Some((name, _))] = own[..]
            && text.ends_with("is ambiguous")
            && ours.len() == 1
            && tokens.enclosing(name).is_none()
            && tokens.text(call) == tokens.text(name)
            && tokens.before(call) != "::"
        {
            edits.replace(call, format!("::{}", tokens.text(call)));
        }
    }
}

/// If each overload is the better for some argument, dxc takes the one that cuts no vector short.
/// The arguments are cast to that one's types.
pub fn avoid_truncation(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    let is_call = |it: &Node<'_>| it.child(0).is_some_and(|it| it.kind() == "UnresolvedLookupExpr");
    tree.of_kind(&["RecoveryExpr"])
        .filter(is_call)
        .for_each(|it| _ = choose(tokens, tree, it, edits));
}

fn choose(tokens: &Tokens, tree: &Tree<'_>, call: Node<'_>, edits: &mut Edits) -> Option<()> {
    let given: Vec<_> = call.children().skip(1).map(Shape::of).collect::<Option<_>>()?;
    let name = tokens.text(call.child(0)?.range()?.end - 1);
    let mut whole = Vec::new();
    for function in tree.of_kind(&["FunctionDecl"]) {
        if function.name().is_some_and(|at| at < call.start() && tokens.text(at) == name) {
            let parameters = function.children().filter(|it| it.kind() == "ParmVarDecl");
            let taken: Vec<_> = parameters.map(Shape::of).collect::<Option<_>>()?;
            let cuts = taken.iter().zip(&given).any(|(taken, given)| taken.lanes < given.lanes);
            if taken.len() >= given.len() && !cuts && !whole.contains(&taken) {
                whole.push(taken);
            }
        }
    }
    let [taken] = &whole[..] else { return None };
    for ((argument, given), taken) in call.children().skip(1).zip(given).zip(taken) {
        if given.scalar != taken.scalar {
            edits.wrap(argument.range()?, format!("(({})(", given.spell_with(taken.scalar)), "))");
        }
    }
    Some(())
}
