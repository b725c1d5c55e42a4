//! Clang calls a call ambiguous if each overload is the better for some argument. dxc takes the one
//! that cuts no vector short, so the arguments are cast to that one's types.

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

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
