//! The shapes of HLSL's built-in types, from their names in a source or in clang's tree.

use crate::hlsl::HlslOptions;
use crate::hlsl::tree::Node;

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub scalar: &'static str,
    /// 0 for a scalar. A matrix has its rows here.
    pub lanes: u32,
    /// 0 but for a matrix.
    columns: u32,
}

/// Each name with the scalar that it stands for. A name comes before those that it begins with.
#[rustfmt::skip]
const SCALARS: [(&str, &str); 25] = [
    ("float16_t", "half"), ("float32_t", "float"), ("float64_t", "double"),
    ("int16_t", "int16_t"), ("int32_t", "int"), ("int64_t", "int64_t"),
    ("uint16_t", "uint16_t"), ("uint32_t", "uint"), ("uint64_t", "uint64_t"),
    ("min16float", "half"), ("min10float", "half"),
    ("min16int", "int16_t"), ("min12int", "int16_t"), ("min16uint", "uint16_t"),
    ("bool", "bool"), ("half", "half"), ("float", "float"), ("double", "double"),
    ("int", "int"), ("uint", "uint"), ("dword", "uint"),
    ("unsigned short", "uint16_t"), ("unsigned int", "uint"), ("unsigned long", "uint64_t"),
    ("unsigned long long", "uint64_t"),
];

impl Shape {
    pub fn of_name(name: &str, options: &HlslOptions) -> Option<Self> {
        let shape = Self::of_word(name)?;
        let scalar = match shape.scalar {
            scalar if options.enable_16bit_types => scalar,
            "half" => "float",
            "int16_t" => "int",
            "uint16_t" => "uint",
            scalar => scalar,
        };
        Some(Self { scalar, ..shape })
    }

    /// As [`Self::of_name`] with 16-bit types.
    pub fn of_word(name: &str) -> Option<Self> {
        SCALARS.iter().find_map(|&(prefix, scalar)| {
            let (lanes, columns) = match *name.strip_prefix(prefix)?.as_bytes() {
                [] => (b'0', b'0'),
                [lanes @ b'1'..=b'4'] => (lanes, b'0'),
                [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => (rows, columns),
                _ => return None,
            };
            Some(Self { scalar, lanes: (lanes - b'0').into(), columns: (columns - b'0').into() })
        })
    }

    pub fn of(node: Node<'_>) -> Option<Self> {
        let is_qualifier = |word: &&str| {
            matches!(*word, "const" | "groupshared" | "__restrict") || word.starts_with("hlsl_")
        };
        let words: Vec<_> =
            node.type_name().split(' ').filter(|word| !is_qualifier(word)).collect();
        let name = words.join(" ").replace("hlsl::", "");
        let arguments = name.strip_prefix("vector<").or(name.strip_prefix("matrix<"));
        let mut parts = arguments.map_or(Some(&*name), |it| it.strip_suffix('>'))?.split(", ");
        let scalar = match parts.next()? {
            "short" => "int16_t",
            "long" | "long long" => "int64_t",
            name => Self::of_word(name)?.scalar,
        };
        let mut size = || parts.next().map_or(Some(0), |digits| digits.parse().ok());
        Some(Self { scalar, lanes: size()?, columns: size()? })
    }

    pub fn bits(self) -> u32 {
        match self.scalar {
            "half" | "int16_t" | "uint16_t" => 16,
            "double" | "int64_t" | "uint64_t" => 64,
            _ => 32,
        }
    }

    /// Of two operands, that of the lower rank is converted.
    pub fn rank(self) -> impl Ord + use<> {
        (self.is_float(), self.scalar != "bool", self.bits(), self.scalar.starts_with('u'))
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, "half" | "float" | "double")
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 0 && self.columns == 0
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 0
    }

    /// The type of this shape with another scalar.
    pub fn spell_with(self, scalar: &str) -> String {
        match (self.lanes, self.columns) {
            (0, _) => scalar.to_owned(),
            (lanes, 0) => format!("::hlsl::vector<{scalar}, {lanes}>"),
            (rows, columns) => format!("::hlsl::matrix<{scalar}, {rows}, {columns}>"),
        }
    }
}

pub fn is_matrix_name(word: &str) -> bool {
    word == "matrix" || Shape::of_word(word).is_some_and(Shape::is_matrix)
}

/// The index of the component that a swizzle of one letter names.
pub fn component(swizzle: &str) -> Option<usize> {
    ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&it| it == swizzle).map(|at| at % 4)
}
