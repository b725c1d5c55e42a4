//! The name that dxc gives a function: Microsoft's mangling, for the types that can pass between
//! its libraries and ours.

/// Only so many names, and so many parameters, can be referred to again by a digit.
const REMEMBERED: usize = 10;

#[derive(Clone, PartialEq)]
pub enum Base {
    /// Its code.
    Scalar(&'static str),
    Vector(&'static str, u32),
    /// The name with its namespaces.
    Struct(String),
    Enum(String),
}

#[derive(Clone, PartialEq)]
pub struct Passed {
    pub base: Base,
    pub lengths: Vec<u32>,
    /// Whether it is `out` or `inout`.
    pub is_written: bool,
}

/// The code of a scalar, as a demangled name spells it.
pub fn scalar_code(name: &str, native_16_bit: bool) -> Option<&'static str> {
    Some(match name {
        "void" => "X",
        "bool" => "_N",
        "short" => "F",
        "unsigned short" => "G",
        "int" => "H",
        "unsigned int" => "I",
        "long" => "_J",
        "unsigned long" => "_K",
        "half" if native_16_bit => "$f16@",
        "half" => "$halff@",
        "float" => "M",
        "double" => "N",
        _ => return None,
    })
}

pub fn mangle(name: &str, result: &Base, parameters: &[Passed]) -> String {
    let mut mangler = Mangler { text: "\u{1}?".into(), names: Vec::new() };
    mangler.qualified(name);
    mangler.text += if matches!(result, Base::Scalar(_)) { "YA" } else { "YA?A" };
    mangler.base(result);
    let mut earlier = Vec::new();
    for parameter in parameters {
        if let Some(position) = earlier.iter().position(|&it| it == parameter) {
            mangler.text += &position.to_string();
            continue;
        }
        let start = mangler.text.len();
        mangler.parameter(parameter);
        if mangler.text.len() > start + 1 && earlier.len() < REMEMBERED {
            earlier.push(parameter);
        }
    }
    mangler.text + if parameters.is_empty() { "XZ" } else { "@Z" }
}

struct Mangler {
    text: String,
    names: Vec<String>,
}

impl Mangler {
    fn parameter(&mut self, it: &Passed) {
        if !it.lengths.is_empty() {
            self.text += "Y";
            self.text
                .extend([it.lengths.len() as u32].iter().chain(&it.lengths).map(|&it| number(it)));
            self.text += if it.is_written { "$$CA" } else { "" };
        } else if it.is_written && !matches!(it.base, Base::Struct(_)) {
            self.text += "AIA";
        }
        self.base(&it.base);
    }

    fn base(&mut self, it: &Base) {
        let (keyword, name) = match it {
            Base::Scalar(code) => (*code, None),
            Base::Vector(code, lanes) => {
                ("V", Some(format!("?$vector@{code}$0{}", number(*lanes))))
            }
            Base::Struct(name) => ("U", Some(name.clone())),
            Base::Enum(name) => ("W4", Some(name.clone())),
        };
        self.text += keyword;
        name.inspect(|name| self.qualified(name));
    }

    /// The innermost name comes first.
    fn qualified(&mut self, name: &str) {
        for part in name.rsplit("::") {
            match self.names.iter().take(REMEMBERED).position(|it| it == part) {
                Some(position) => self.text += &position.to_string(),
                None => {
                    self.text.extend([part, "@"]);
                    self.names.push(part.into());
                }
            }
        }
        self.text += "@";
    }
}

fn number(value: u32) -> String {
    match value {
        1..=10 => (value - 1).to_string(),
        _ => format!("{value:x}")
            .chars()
            .filter_map(|it| it.to_digit(16))
            .map(|it| char::from(b'A' + it as u8))
            .chain(['@'])
            .collect(),
    }
}
