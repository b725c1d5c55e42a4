//! What a run of tokens may read and write. Variables and functions are told apart only by their
//! names, so the answer may name too much.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::declarations::{angles_end, reached_by, structs};
use super::expressions::{
    arguments, arguments_of_call, call_at, is_assignment, is_name, object_start,
};
use crate::hlsl::tokens::{Tokens, is_word};

/// Stands for every writable resource, since two of them may be one.
const MEMORY: &str = "<memory>";
const COUNTERS: &str = "<counters>";
const WRITABLE_TYPES: [&str; 4] = ["RW", "AppendStructured", "ConsumeStructured", "Rasterizer"];

#[derive(Clone, Default)]
pub struct Effects<'a> {
    /// With those that are written.
    used: HashSet<&'a str>,
    written: HashSet<&'a str>,
}

impl Effects<'_> {
    pub fn writes(&self) -> bool {
        !self.written.is_empty()
    }

    /// Whether it matters which of the two comes first.
    pub fn clashes_with(&self, other: &Self) -> bool {
        !self.written.is_disjoint(&other.used) || !other.written.is_disjoint(&self.used)
    }
}

/// All the functions of one name.
#[derive(Default)]
struct Function<'a> {
    /// On what outlives a call.
    effects: Effects<'a>,
    /// The positions of `out` and `inout` parameters.
    outputs: HashSet<usize>,
}

struct Definition {
    /// An operator goes by the first token of its sign.
    name: usize,
    parameters: usize,
    body: Range<usize>,
}

pub struct Analysis<'a> {
    tokens: &'a Tokens,
    /// The variables that are `static` or `groupshared`.
    globals: HashSet<&'a str>,
    resources: HashSet<&'a str>,
    fields: HashSet<&'a str>,
    functions: HashMap<&'a str, Function<'a>>,
    definitions: Vec<Definition>,
}

impl<'a> Analysis<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        let texts = |names: Vec<usize>| names.into_iter().map(|at| tokens.text(at));
        let types = tokens.find(|text| WRITABLE_TYPES.iter().any(|it| text.starts_with(it)));
        let resources = types.flat_map(|at| reached_by(tokens, at)).flat_map(|it| texts(it.names));
        let fields = structs(tokens).flat_map(|it| it.fields(tokens).collect::<Vec<_>>());
        let mut it = Self {
            tokens,
            globals: mutable_globals(tokens).collect(),
            resources: resources.collect(),
            fields: fields.flat_map(|it| texts(it.names)).chain(["this"]).collect(),
            functions: HashMap::new(),
            definitions: Vec::new(),
        };
        let definitions: Vec<_> = tokens.all().filter_map(|at| definition(tokens, at)).collect();
        let bodies = structs(tokens).filter_map(|it| Some(it.body..tokens.partner(it.body)?));
        let bodies: Vec<_> = bodies.collect();
        // A function may be called before it is defined, so this goes on until nothing is learnt.
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for definition in &definitions {
                let is_method = tokens.before(definition.name) == "::"
                    || bodies.iter().any(|body| body.contains(&definition.name));
                has_grown |= it.learn(definition, is_method);
            }
        }
        it.definitions = definitions;
        it
    }

    fn learn(&mut self, definition: &Definition, is_method: bool) -> bool {
        let (tokens, mut found) = (self.tokens, self.of(definition.body.clone()));
        let outlives =
            |name: &&str| self.is_global(name) || (is_method && self.fields.contains(name));
        found.used.retain(outlives);
        found.written.retain(outlives);
        let function = self.functions.entry(tokens.text(definition.name)).or_default();
        let size =
            |it: &Function<'_>| (it.effects.used.len(), it.effects.written.len(), it.outputs.len());
        let before = size(function);
        function.effects.used.extend(found.used);
        function.effects.written.extend(found.written);
        let parameters = arguments(tokens, definition.parameters, |open| angles_end(tokens, open));
        for (position, mut parameter) in parameters.into_iter().enumerate() {
            if parameter.any(|at| matches!(tokens.text(at), "out" | "inout")) {
                function.outputs.insert(position);
            }
        }
        size(function) != before
    }

    /// Whether the name is that of something that is no function's own.
    pub fn is_global(&self, name: &str) -> bool {
        matches!(name, MEMORY | COUNTERS)
            || self.globals.contains(name)
            || self.resources.contains(name)
    }

    pub fn is_defined(&self, function: &str) -> bool {
        self.functions.contains_key(function)
    }

    pub fn is_in_function(&self, at: usize) -> bool {
        self.definitions.iter().any(|it| it.body.contains(&at))
    }

    /// Whether some function gives a value and also writes something.
    pub fn has_function_with_value_and_effect(&self) -> bool {
        self.definitions.iter().any(|it| {
            let function = &self.functions[self.tokens.text(it.name)];
            self.tokens.before(it.name) != "void"
                && (function.effects.writes() || !function.outputs.is_empty())
        })
    }

    pub fn of(&self, range: Range<usize>) -> Effects<'a> {
        let (tokens, mut effects) = (self.tokens, Effects::default());
        for at in range {
            match tokens.text(at) {
                "++" | "--" => {
                    let is_prefix = !is_name(tokens.before(at)) && tokens.before(at) != "]";
                    if is_prefix {
                        self.write_from(at + 1, &mut effects);
                    }
                    self.write_before(at, &mut effects);
                }
                text if is_assignment(text) && !is_initializer(tokens, at) => {
                    self.write_before(at, &mut effects);
                }
                text if self.resources.contains(text) => {
                    let is_counted = tokens.text(at + 2).ends_with("crementCounter");
                    effects.used.insert(if is_counted { COUNTERS } else { MEMORY });
                }
                text if is_word(text)
                    && (tokens.before(at) != "." || tokens.before(at - 1) == "this") =>
                {
                    effects.used.insert(text);
                }
                _ => {}
            }
            self.call(at, &mut effects);
        }
        effects.used.extend(&effects.written);
        effects
    }

    /// Adds the effects of a call, if the token names a function or an overloaded operator.
    fn call(&self, at: usize, effects: &mut Effects<'a>) -> Option<()> {
        let (tokens, name) = (self.tokens, self.tokens.text(at));
        let object_end = if is_word(name) {
            Some(at.saturating_sub(1)).filter(|&dot| tokens.text(dot) == ".")
        } else {
            Some(at)
        };
        let function = self.functions.get(name);
        if let Some(Function { effects: own, .. }) = function {
            let is_on_this = object_end.is_none_or(|end| tokens.before(end) == "this");
            let is_seen = |name: &&&str| is_on_this || self.is_global(name);
            effects.used.extend(own.used.iter().filter(is_seen));
            effects.written.extend(own.written.iter().filter(is_seen));
            if let Some(end) =
                object_end.filter(|_| own.written.iter().any(|it| self.fields.contains(it)))
            {
                self.write_before(end, effects);
            }
        }
        let open = if is_word(name) { call_at(tokens, at)? } else { at };
        let is_method = object_end.is_some();
        match name {
            "IncrementCounter" | "DecrementCounter" => effects.written.extend([COUNTERS]),
            "Append" | "Consume" => effects.written.extend([COUNTERS, MEMORY]),
            _ if is_method && (name.starts_with("Store") || name.starts_with("Interlocked")) => {
                effects.written.insert(MEMORY);
            }
            _ => {}
        }
        let is_output = |position: usize| match name {
            _ if function.is_some_and(|it| it.outputs.contains(&position)) => true,
            "sincos" | "modf" | "frexp" | "asuint" => position > 0,
            "GetDimensions" => true,
            _ if name.starts_with("InterlockedCompare") => position == 0 || position == 3,
            _ => name.starts_with("Interlocked") && position != 1,
        };
        if tokens.text(open) == "("
            && (0..4).any(is_output) | function.is_some_and(|it| !it.outputs.is_empty())
        {
            let given = arguments_of_call(tokens, open).into_iter().enumerate();
            given.filter(|it| is_output(it.0)).for_each(|it| self.write_from(it.1.start, effects));
        }
        Some(())
    }

    /// Writes the place that ends before `end`.
    fn write_before(&self, end: usize, effects: &mut Effects<'a>) {
        if is_name(self.tokens.before(end)) || matches!(self.tokens.before(end), ")" | "]") {
            object_start(self.tokens, end).into_iter().for_each(|at| self.write_from(at, effects));
        }
    }

    /// Writes the place that begins at `start`.
    fn write_from(&self, start: usize, effects: &mut Effects<'a>) {
        let tokens = self.tokens;
        let is_skipped =
            |&at: &usize| matches!(tokens.text(at), "(" | "::") || tokens.text(at + 1) == "::";
        let Some(root) = (start..).find(|at| !is_skipped(at)) else { return };
        let is_part = |&at: &usize| {
            at == root || matches!(tokens.text(at), "." | "[") || tokens.before(at) == "."
        };
        let mut path = tokens.level(root).take_while(is_part).map(|at| tokens.text(at));
        match tokens.text(root) {
            name if name == "__word_at" || path.any(|it| self.resources.contains(it)) => {
                effects.written.extend([MEMORY])
            }
            "this" => effects.written.extend(["this", tokens.text(root + 2)]),
            name => effects.written.extend(Some(name).filter(|name| is_name(name))),
        }
    }
}

/// Whether the `=` at `at` follows a type and a name.
pub fn is_initializer(tokens: &Tokens, at: usize) -> bool {
    let before_name = tokens.before(at.wrapping_sub(1));
    is_name(tokens.before(at)) && (is_name(before_name) || before_name == ">")
}

fn mutable_globals(tokens: &Tokens) -> impl Iterator<Item = &str> {
    tokens.find(|text| matches!(text, "static" | "groupshared")).flat_map(move |start| {
        let is_constant = tokens.before(start) == "const" || tokens.text(start + 1) == "const";
        let rest = tokens.level(start).take_while(move |&at| {
            !is_constant && tokens.text(at) != ";" && definition(tokens, at).is_none()
        });
        let is_declared = |&at: &usize| matches!(tokens.text(at + 1), "=" | "," | ";" | "[" | ":");
        rest.filter(is_declared).map(|at| tokens.text(at)).filter(|text| is_word(text))
    })
}

/// The function whose name, or whose word `operator`, is at `at`.
fn definition(tokens: &Tokens, at: usize) -> Option<Definition> {
    let (name, parameters) = match tokens.text(at) {
        "operator" => (at + 1, (at + 2..at + 5).find(|&at| tokens.text(at) == "(")?),
        text if is_name(text) => (at, call_at(tokens, at)?),
        _ => return None,
    };
    let mut body = tokens.partner(parameters)? + 1;
    body += usize::from(tokens.text(body) == "const");
    body += if tokens.text(body) == ":" { 2 } else { 0 };
    (tokens.text(body) == "{").then_some(())?;
    Some(Definition { name, parameters, body: body..tokens.partner(body)? })
}
