//! The structs of a source, read from the layouts that clang prints while it compiles. They give
//! what its IR lacks: the names of members, signs, and the shapes of matrices.

use std::collections::HashMap;
use std::rc::Rc;

use dxil::ComponentType;
use dxil::layout::{Element, Field, Rules, Struct, Type};

/// What makes clang print them, also for the struct that it makes of each `cbuffer`.
pub const ARGUMENTS: [&str; 2] =
    ["-fdump-record-layouts-complete", "-fdump-record-layouts-canonical"];

const HEADING: &str = "*** Dumping AST Record Layout\n";
/// Begins the name of a `cbuffer`'s struct, and of a struct without its resources.
const MADE_PREFIX: &str = "__cblayout_";

pub struct Records<'a> {
    structs: HashMap<String, Rc<Struct>>,
    pub native_16_bit: bool,
    is_row_major: bool,
    /// The struct, if any, and the name of each matrix that clang was given as its transpose.
    transposed: &'a [(Option<String>, String)],
}

impl<'a> Records<'a> {
    pub fn parse(
        dump: &str,
        native_16_bit: bool,
        is_row_major: bool,
        transposed: &'a [(Option<String>, String)],
    ) -> Self {
        let mut records = Self { structs: HashMap::new(), native_16_bit, is_row_major, transposed };
        for layout in dump.split(HEADING).skip(1) {
            let mut lines = layout.lines().map_while(|line| line.split_once(" | "));
            let Some((_, title)) = lines.next() else { continue };
            let name = plain_name(title.trim_end_matches(" (empty)"));
            // Deeper lines repeat the members of inner structs.
            let own = lines
                .filter_map(|(place, text)| Some((place, text.strip_prefix("  ")?)))
                .filter(|line| !line.1.starts_with(' '));
            if let Some(it) = records.read_struct(&name, own) {
                records.structs.entry(name).or_insert(Rc::new(it));
            }
        }
        records
    }

    pub fn find(&self, name: &str) -> Option<&Rc<Struct>> {
        self.structs.get(&plain_name(name))
    }

    /// `None` if a member is of a type that no buffer holds.
    fn read_struct<'t>(
        &self,
        full_name: &str,
        members: impl Iterator<Item = (&'t str, &'t str)>,
    ) -> Option<Struct> {
        let name = if full_name.ends_with(')') {
            "anon".into()
        } else {
            full_name.replace(MADE_PREFIX, "")
        };
        let (mut fields, mut free_bits) = (Vec::<Field>::new(), 0);
        for (place, text) in members {
            let text = text.trim_end_matches(" (empty)");
            let mut field =
                match text.strip_suffix(" (base)").or(text.strip_suffix(" (primary base)")) {
                    Some(base) => Field::new(&self.find(base)?.name, self.type_of(base)?),
                    None => text
                        .rsplit_once(' ')
                        .and_then(|(ty, name)| Some(Field::new(name, self.type_of(ty)?)))?,
                };
            let Some((_, bits)) = place.split_once(':') else {
                self.undo_transposing(full_name, &mut field);
                fields.push(field);
                free_bits = 0;
                continue;
            };
            let width = bits.split_once('-').and_then(|(low, high)| {
                Some(high.parse::<u32>().ok()? + 1 - low.parse::<u32>().ok()?)
            });
            let word_bits =
                |it: &Field| it.ty.element.vectors().map_or(0, |numbers| numbers.0.bits());
            let Some(width) = width else {
                free_bits = 0;
                continue;
            };
            if width > free_bits || fields.last().map(word_bits) != Some(word_bits(&field)) {
                free_bits = word_bits(&field);
                fields.push(Field { name: String::new(), ..field.clone() });
            }
            free_bits = free_bits.saturating_sub(width);
            fields.last_mut()?.bit_fields.push((field.name, width));
        }
        let offsets = Rules { has_rows: true, native_16_bit: self.native_16_bit }.pack(&fields);
        fields.iter_mut().zip(offsets).for_each(|(field, offset)| field.offset = offset);
        Some(Struct { name, fields })
    }

    fn undo_transposing(&self, owner: &str, field: &mut Field) {
        let last = owner.split('<').next().unwrap_or(owner).rsplit("::").next().unwrap_or(owner);
        let is_meant = |(stated, name): &(Option<String>, String)| {
            *name == field.name
                && stated
                    .as_ref()
                    .map_or(last.starts_with(MADE_PREFIX) || last.ends_with(')'), |it| {
                        it == last.trim_start_matches(MADE_PREFIX)
                    })
        };
        if let Element::Matrix { rows, columns, is_row_major, .. } = &mut field.ty.element
            && self.transposed.iter().any(is_meant)
        {
            (*rows, *columns, *is_row_major) = (*columns, *rows, !*is_row_major);
        }
    }

    /// Reads a type as the layouts spell it, or as a demangled name does.
    pub fn type_of(&self, text: &str) -> Option<Type> {
        // The lengths of an array of vectors stand before the attribute, and those of matrices after it.
        let mut lengths = Vec::new();
        let (text, shape) = split_shape(split_lengths(text.trim(), &mut lengths));
        let text = split_lengths(text, &mut lengths);
        let element = match (self.component(text), &shape[..]) {
            (Some(component), []) => Element::Scalar(component),
            (Some(component), &[lanes]) => Element::Vector(component, lanes),
            (Some(component), &[rows, columns]) => {
                Element::Matrix { component, rows, columns, is_row_major: self.is_row_major }
            }
            _ => Element::Struct(self.find(text)?.clone()),
        };
        Some(Type { element, lengths })
    }

    fn component(&self, text: &str) -> Option<ComponentType> {
        use ComponentType::*;
        Some(match text.trim_start_matches("const ").trim_start_matches("hlsl_constant ") {
            "bool" | "_Bool" => I1,
            "short" => I16,
            "unsigned short" => U16,
            "int" => I32,
            "unsigned int" => U32,
            "long" => I64,
            "unsigned long" => U64,
            "half" | "__fp16" | "_Float16" if self.native_16_bit => F16,
            "half" | "__fp16" | "float" => F32,
            "double" => F64,
            other => other.starts_with("enum ").then_some(I32)?,
        })
    }
}

fn split_lengths<'t>(mut text: &'t str, lengths: &mut Vec<u32>) -> &'t str {
    while let Some((rest, length)) = text.strip_suffix(']').and_then(|it| it.rsplit_once('['))
        && let Some(length) = length.parse().ok().filter(|_| !rest.ends_with(" vector"))
    {
        lengths.insert(0, length);
        text = rest.trim_end();
    }
    text
}

/// Takes the lanes of a vector, or the rows and columns of a matrix, off a type.
fn split_shape(text: &str) -> (&str, Vec<u32>) {
    let numbers = |list: &str| {
        list.split(", ").filter_map(|it| it.trim_end_matches(['u', 'l']).parse().ok()).collect()
    };
    let attribute = text.strip_suffix(")))").and_then(|it| it.rsplit_once(" __attribute__(("));
    let attribute = attribute.and_then(|(rest, call)| Some((rest, call.split_once('(')?.1)));
    let vector = text
        .strip_suffix(']')
        .and_then(|it| it.rsplit_once(" vector["))
        .filter(|it| !it.1.contains(']'));
    let matrix = text
        .strip_prefix("matrix_type<")
        .and_then(|it| it.strip_suffix('>')?.rsplit_once(", "))
        .map(|(list, rest)| (rest, list));
    attribute.or(vector).or(matrix).map_or((text, Vec::new()), |(rest, list)| (rest, numbers(list)))
}

/// Clang has a keyword before some mentions of a name, and not before others.
fn plain_name(text: &str) -> String {
    let is_keyword =
        |word: &&str| matches!(*word, "const " | "hlsl_constant " | "struct " | "class ");
    text.split_inclusive([' ', '<', '('])
        .filter(|word| !is_keyword(word))
        .collect::<String>()
        .replace(" >", ">")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_give_one_type() {
        let records = Records::parse("", false, false, &[]);
        for (printed, demangled) in [
            ("unsigned int __attribute__((ext_vector_type(3)))", "unsigned int vector[3]"),
            ("float __attribute__((matrix_type(2, 3)))", "matrix_type<2ul, 3ul, float>"),
        ] {
            assert_eq!(records.type_of(printed).unwrap(), records.type_of(demangled).unwrap());
        }
        assert_eq!(
            records.type_of("int[2][5] __attribute__((ext_vector_type(2)))").unwrap().lengths,
            [2, 5]
        );
    }
}
