//! Rewrites of the source, each for one way in which clang differs from dxc. A piece can go when
//! clang no longer needs it. The mends of the IR are in `dxil_passes::dialects::clang_hlsl::mends`.
//!
//! There are three kinds. The first needs only tokens. The second answers an error of clang. The
//! third needs the types of a source that clang accepts.

mod atomics;
mod bit_fields;
mod bools;
mod const_methods;
mod declarations;
mod host_constants;
mod increments;
mod keywords;
mod literals;
mod loop_bounds;
mod loop_variables;
mod matrix_loads;
mod matrix_operators;
mod matrix_order;
mod matrix_rows;
mod matrix_scalars;
mod member_alignment;
mod overloads;
mod short_circuits;
mod spellings;
mod thread_ids;
mod types;
mod vector_operands;

use dxil_passes::dialects::clang_hlsl::mends::Keywords;
use llvm::diagnostic::{Diagnostic, Fallible};

use self::matrix_order::Order;
use self::types::Shape;
use super::HlslOptions;
use super::edits::Edits;
use super::tokens::Tokens;
use super::tree::Tree;

pub struct Adapted {
    pub tokens: Tokens,
    /// What the tokens no longer say.
    pub keywords: Keywords,
    pub order: Order,
    pub warnings: Vec<Diagnostic>,
    /// Whether clang has an error that no rewrite answers.
    pub is_refused: bool,
    is_changed: bool,
}

impl Adapted {
    /// Makes the rewrites that need only tokens.
    pub fn new(tokens: Tokens, options: &HlslOptions) -> Fallible<Self> {
        let order = if options.row_major { Order::Rows } else { Order::Columns };
        let (keywords, warnings) = (Keywords::default(), Vec::new());
        let mut it =
            Self { tokens, keywords, order, warnings, is_refused: false, is_changed: false };
        it.rewrite(|it, edits| {
            it.keywords = keywords::take_out(&it.tokens, edits);
            Ok(())
        })?;
        it.rewrite(|it, edits| {
            it.order = matrix_order::settle(&mut it.tokens, order, edits)?;
            Ok(())
        })?;
        it.rewrite(|it, edits| {
            spellings::default_arguments(&it.tokens, edits);
            spellings::name_shared_structs(&it.tokens, edits);
            if options.language_year() < 2021 {
                loop_variables::hoist(&it.tokens, edits);
            }
            Ok(())
        })?;
        it.rewrite(|it, edits| {
            loop_bounds::count_rounds(&it.tokens, edits);
            spellings::signed_enums(&it.tokens, edits);
            member_alignment::hide_empty(&it.tokens, edits)?;
            it.warnings = host_constants::drop_const(&it.tokens, edits);
            host_constants::refuse_in_namespaces(&it.tokens)?;
            host_constants::refuse_short_matrices(&it.tokens, options)
        })?;
        it.rewrite(|it, edits| {
            spellings::infinity(&it.tokens, edits);
            spellings::unsigned_types(&it.tokens, edits);
            it.keywords.renamed_buffers = spellings::rename_cbuffers(&it.tokens, edits);
            thread_ids::take_unsigned(&it.tokens, edits);
            atomics::on_byte_addresses(&it.tokens, edits);
            member_alignment::align(&it.tokens, options, edits);
            bit_fields::keep_in_words(&it.tokens, options, edits)
        })?;
        Ok(it)
    }

    /// Gives whether anything has changed.
    pub fn mend_refusals(&mut self, tree: &Tree<'_>, messages: &str) -> bool {
        let mut edits = Edits::default();
        atomics::on_components(&self.tokens, tree, &mut edits);
        const_methods::mark(&self.tokens, messages, &mut edits);
        matrix_operators::call_functions(&self.tokens, tree, &mut edits);
        increments::add_one(&self.tokens, tree, &mut edits);
        overloads::avoid_truncation(&self.tokens, tree, &mut edits);
        let is_changed = !edits.is_empty();
        edits.apply(&mut self.tokens);
        is_changed
    }

    pub fn mend_values(&mut self, tree: &Tree<'_>, options: &HlslOptions) -> Fallible {
        self.rewrite(|Self { tokens, order, .. }, edits| {
            if *order == Order::Columns {
                matrix_loads::read_by_rows(tokens, tree, edits);
            }
            bit_fields::refuse_casts(tokens, tree)?;
            bit_fields::keep_unsigned(tokens, tree, edits);
            vector_operands::convert_late(tokens, tree, edits);
            bools::count_as_numbers(tree, edits);
            matrix_scalars::convert_first(tokens, tree, edits)?;
            matrix_rows::index_components(tokens, tree, edits);
            matrix_order::transpose_uses(tokens, tree, edits)?;
            if options.language_year() <= 2021 {
                literals::adopt_types(tokens, tree, options, edits);
            }
            if options.language_year() < 2021 {
                short_circuits::evaluate_all(tree, edits);
            }
            check_templates(tokens, tree, edits)
        })
    }

    pub fn is_row_major(&self) -> bool {
        self.order == Order::Rows
    }

    /// The struct, if it has a name, and the name of each matrix that is declared as its transpose.
    pub fn transposed(&self) -> Vec<(Option<String>, String)> {
        let tokens = &self.tokens;
        let owner = |at| {
            declarations::structs(tokens).find(|it| tokens.enclosing(at) == Some(it.body))?.name
        };
        let marked = tokens.all().filter(|&at| tokens.0[at].is_transposed);
        marked
            .map(|at| (owner(at).map(|name| tokens.text(name).into()), tokens.text(at).into()))
            .collect()
    }

    /// The error for a construct that is known to make clang's IR invalid.
    pub fn cause_of_invalid_ir(&self) -> Option<Diagnostic> {
        bools::refuse_matrix(&self.tokens)
    }

    fn rewrite(&mut self, find: impl FnOnce(&mut Self, &mut Edits) -> Fallible) -> Fallible {
        let mut edits = Edits::default();
        find(self, &mut edits)?;
        self.is_changed |= !edits.is_empty();
        edits.apply(&mut self.tokens);
        Ok(())
    }
}

/// Whether a source may need a rewrite, judged from its tokens before preprocessing.
pub fn may_be_needed(raw: &Tokens, options: &HlslOptions) -> bool {
    // A macro can hide any pattern of tokens, but only pasting can hide a word.
    let takes_part = |text: &str| {
        let shape = Shape::of_name(text, options);
        matches!(text, "struct" | "class" | "const" | "matrix" | "<<" | ">>")
            || text.starts_with("Interlocked")
            || shape.is_some_and(|shape| shape.bits() != 32 || shape.is_matrix())
    };
    raw.has(|text| matches!(text, "##" | "pack_matrix"))
        || (raw.has(|text| text == "define") && raw.has(takes_part))
        || (options.language_year() < 2021 && raw.has(|text| text == "for"))
        || loop_bounds::may_be_there(raw)
        || needs_types(raw, options)
        || !Adapted::new(raw.clone(), options).is_ok_and(|adapted| !adapted.is_changed)
}

/// Whether clang may compile the tokens wrongly, and leave no sign of it in the IR.
pub fn needs_types(tokens: &Tokens, options: &HlslOptions) -> bool {
    tokens.0.iter().any(|token| token.is_transposed)
        || bit_fields::are_declared(tokens)
        || bools::may_be_folded(tokens, options)
        || matrix_rows::may_be_swizzled(tokens)
        || matrix_scalars::may_meet(tokens)
        || vector_operands::may_meet(tokens, options)
        || matrix_loads::may_be_there(tokens)
        || (options.language_year() <= 2021 && literals::may_change(tokens, options))
        || (options.language_year() < 2021 && short_circuits::may_skip_effects(tokens))
}

/// The instances of a template share their tokens, so they must all need the same rewrites.
fn check_templates(tokens: &Tokens, tree: &Tree<'_>, edits: &Edits) -> Fallible {
    let functions = tree.of_kind(&["FunctionDecl", "CXXMethodDecl"]);
    let bodies =
        functions.flat_map(|it| it.children().filter(|child| child.kind() == "CompoundStmt"));
    let bodies: Vec<_> = bodies.filter_map(|body| body.range()).collect();
    // One of the bodies is the template's own.
    let is_partial = |&(at, count): &(usize, usize)| {
        count + 1 < bodies.iter().filter(|body| body.contains(&at)).count()
    };
    edits.counts().find(is_partial).map_or(Ok(()), |(at, _)| {
        Err(tokens
            .error(at, "clang would compute this unlike dxc in some instances of the template")
            .help("cast the operands to the type that is meant, as in `(T)0.1`"))
    })
}
