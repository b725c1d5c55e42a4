//! Finds the parts of declarations in tokens.

use std::ops::Range;

use crate::hlsl::tokens::{Tokens, is_word};

#[rustfmt::skip]
const QUALIFIERS: [&str; 25] = [
    "const", "static", "extern", "typedef", "groupshared", "volatile", "inline", "export", "shared",
    "in", "out", "inout", "uniform", "precise", "globallycoherent", "unorm", "snorm", "row_major",
    "column_major", "linear", "sample", "centroid", "nointerpolation", "noperspective", "typename",
];

pub struct Declaration {
    pub qualifiers: Range<usize>,
    pub ty: Range<usize>,
    /// The name of each variable, or that of the function.
    pub names: Vec<usize>,
}

impl Declaration {
    /// The declaration whose qualifiers or type include the token at `at`.
    pub fn around(tokens: &Tokens, at: usize) -> Option<Self> {
        let is_inside = |&at: &usize| {
            let text = tokens.text(at);
            let is_label = matches!(text, "else" | "do" | "return");
            (is_word(text) && !is_label) || matches!(text, "::" | "<")
        };
        Self::at(tokens, (0..at).rev().take_while(is_inside).last().unwrap_or(at))
    }

    pub fn at(tokens: &Tokens, start: usize) -> Option<Self> {
        let is_qualifier = |at: usize| {
            QUALIFIERS.contains(&tokens.text(at))
                && (is_word(tokens.text(at + 1)) || tokens.text(at + 1) == "::")
        };
        let type_start = (start..).find(|&at| !is_qualifier(at))?;
        let ty = type_start..type_end(tokens, type_start)?;
        let first =
            (ty.end..).find(|&at| !is_qualifier(at)).filter(|&at| is_word(tokens.text(at)))?;
        let mut names = vec![first];
        let is_parameter = tokens.before(start) == "," || tokens.before(start) == "(";
        if !is_parameter && tokens.text(first + 1) != "(" {
            let rest = tokens.level(first).take_while(|&at| tokens.text(at) != ";");
            names.extend(rest.filter(|&at| tokens.before(at) == "," && is_word(tokens.text(at))));
        }
        Some(Self { qualifiers: start..type_start, ty, names })
    }

    pub fn says(&self, tokens: &Tokens, qualifier: &str) -> bool {
        self.qualifiers.clone().any(|at| tokens.text(at) == qualifier)
    }

    pub fn is_function(&self, tokens: &Tokens) -> bool {
        let name = self.names[0];
        tokens.text(name) == "operator" || matches!(tokens.text(name + 1), "(" | "::")
    }
}

fn type_end(tokens: &Tokens, start: usize) -> Option<usize> {
    let mut at =
        start + usize::from(matches!(tokens.text(start), "struct" | "class" | "enum" | "::"));
    if tokens.text(at) == "unsigned" && tokens.text(at + 1).starts_with("int") {
        at += 1;
    }
    loop {
        if !is_word(tokens.text(at)) {
            return None;
        }
        at += 1;
        if tokens.text(at) == "<" {
            at = angles_end(tokens, at)?;
        }
        if tokens.text(at) != "::" {
            return Some(at);
        }
        at += 1;
    }
}

/// The token after the `>` that closes the `<` at `open`.
pub fn angles_end(tokens: &Tokens, open: usize) -> Option<usize> {
    let mut depth = 0;
    let mut inside = tokens.level(open).take_while(|&at| !matches!(tokens.text(at), ";" | "{"));
    let last = inside.find(|&at| {
        depth += match tokens.text(at) {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        depth <= 0
    });
    last.map(|last| last + 1)
}

/// The declarations that a keyword at `at` applies to: its own, and through `typedef` others.
pub fn reached_by(tokens: &Tokens, at: usize) -> Vec<Declaration> {
    let (mut found, mut waiting) = (Vec::<Declaration>::new(), vec![at]);
    while let Some(at) = waiting.pop() {
        let mut aliases = Vec::new();
        if let Some(equals) =
            (0..at).rev().find(|&at| matches!(tokens.text(at), "=" | ";" | "{" | "}"))
            && tokens.text(equals.wrapping_sub(2)) == "using"
        {
            aliases.push(equals - 1);
        } else if let Some(declaration) =
            Declaration::around(tokens, at).filter(|it| at < it.names[0])
        {
            match declaration.says(tokens, "typedef") {
                true => aliases = declaration.names,
                false => found.push(declaration),
            }
        }
        for alias in aliases {
            let uses = tokens.find(|text| text == tokens.text(alias));
            waiting.extend(uses.filter(|&user| user > alias.max(at)));
        }
    }
    found
}

pub struct Struct {
    pub name: Option<usize>,
    /// The opening brace.
    pub body: usize,
}

pub fn structs(tokens: &Tokens) -> impl Iterator<Item = Struct> {
    let keywords = tokens.find(|text| matches!(text, "struct" | "class"));
    keywords.filter(|&at| !matches!(tokens.before(at), "enum" | "<" | ",")).filter_map(|at| {
        let body = tokens.level(at).find(|&at| matches!(tokens.text(at), "{" | ";" | "(" | "="))?;
        let name = Some(at + 1).filter(|&name| is_word(tokens.text(name)));
        (tokens.text(body) == "{").then_some(Struct { name, body })
    })
}

impl Struct {
    /// The first token of each thing in the body, after any attributes.
    pub fn statements(&self, tokens: &Tokens) -> impl Iterator<Item = usize> {
        let mut is_first = true;
        tokens.level(self.body + 1).filter(move |&at| {
            let text = tokens.text(at);
            let is_attribute =
                text == "[" || text == "__attribute__" || tokens.before(at) == "__attribute__";
            let is_start = is_first && !is_attribute && !text.starts_with('#');
            let ends_function = text == "{" && matches!(tokens.before(at), ")" | "const");
            is_first = (is_first && !is_start) || text == ";" || ends_function;
            is_start
        })
    }

    pub fn fields(&self, tokens: &Tokens) -> impl Iterator<Item = Declaration> {
        let is_other = |at| matches!(tokens.text(at), "template" | "using" | "friend" | "operator");
        let starts = self.statements(tokens).filter(move |&at| !is_other(at));
        starts.filter_map(|at| Declaration::at(tokens, at)).filter(|it| {
            !it.is_function(tokens) && !it.says(tokens, "static") && !it.says(tokens, "typedef")
        })
    }
}

/// The names of the structs that pass a test, and of the types that hold or rename one.
pub fn types_holding(tokens: &Tokens, test: impl Fn(&Struct) -> bool) -> Vec<&str> {
    let mut names = Vec::new();
    for it in structs(tokens) {
        let end = tokens.partner(it.body).unwrap_or(it.body);
        let mentions =
            |range: Range<usize>| range.into_iter().any(|at| names.contains(&tokens.text(at)));
        let bases = it.name.unwrap_or(it.body)..it.body;
        if test(&it) || mentions(bases) || it.fields(tokens).any(|field| mentions(field.ty)) {
            names.push(tokens.text(it.name.unwrap_or(end + 1)));
        }
    }
    names
}

/// Whether a type from clang's tree has one of these names in it.
pub fn mentions(type_name: &str, names: &[&str]) -> bool {
    let mut words = type_name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|word| names.contains(&word))
}
