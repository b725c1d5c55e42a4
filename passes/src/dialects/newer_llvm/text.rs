//! Text from LLVM 23 has spellings that LLVM 22 cannot parse. This gives each its old one, on the
//! same line.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Strings, comments and names come first, so that nothing is found inside them.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        "[^"]*" | ;.* | [%@!$][-\w.$]+
      | \b(?<type>half|bfloat|float|double)\b
      | (?<number> \bf0x[0-9A-Fa-f]+ | [-+](?:inf|qnan|s?nan\(0x[0-9A-Fa-f]+\)) | [-+]?\b\d+\.\d*(?:[eE][-+]?\d+)? )
      | (?<advice> (?:,\s*)?\btarget_mem:\s*\w+ | \b(?:denormal_fpenv|dead_on_return)\([^)]*\) )
      | \b(?<conversion>[su]itofp) (?:\s+(?:fast|reassoc|nnan|ninf|nsz|arcp|contract|afn)\b)+
      | [\w.]+"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn respell(text: &str) -> String {
    // A number has the last type that was named before it.
    let mut format = Format::DOUBLE;
    let respelled = TOKEN.replace_all(text, |token: &Captures<'_>| {
        let group = |name| token.name(name).map(|found| found.as_str());
        format = group("type").map_or(format, Format::named);
        match (group("number"), group("advice")) {
            (Some(number), _) => {
                format.bits_of(number).map_or(number.to_owned(), |bits| format.spell(bits))
            }
            (_, Some(_)) => String::new(),
            _ => group("conversion").unwrap_or(&token[0]).to_owned(),
        }
    });
    respelled.replace("memory(, ", "memory(").replace("memory()", "")
}

#[derive(Clone, Copy, PartialEq)]
struct Format {
    exponent: u32,
    fraction: u32,
}

impl Format {
    const HALF: Self = Self { exponent: 5, fraction: 10 };
    const BFLOAT: Self = Self { exponent: 8, fraction: 7 };
    const FLOAT: Self = Self { exponent: 8, fraction: 23 };
    const DOUBLE: Self = Self { exponent: 11, fraction: 52 };

    fn named(name: &str) -> Self {
        match name {
            "half" => Self::HALF,
            "bfloat" => Self::BFLOAT,
            "float" => Self::FLOAT,
            _ => Self::DOUBLE,
        }
    }

    fn infinity(self) -> u64 {
        ((1 << self.exponent) - 1) << self.fraction
    }

    fn bits_of(self, number: &str) -> Option<u64> {
        let hex = |digits: &str| u64::from_str_radix(digits.trim_end_matches(')'), 16).ok();
        let (sign, quiet) = (
            u64::from(number.starts_with('-')) << (self.exponent + self.fraction),
            1 << (self.fraction - 1),
        );
        Some(match number[1..].split_once("0x").unwrap_or((&number[1..], "")) {
            ("", digits) => hex(digits)?,
            ("inf", _) => sign | self.infinity(),
            ("qnan", _) => sign | self.infinity() | quiet,
            ("nan(", payload) => sign | self.infinity() | quiet | hex(payload)?,
            ("snan(", payload) => sign | self.infinity() | hex(payload)?,
            _ => match self {
                Self::HALF => half::f16::from_f64(number.parse().ok()?).to_bits().into(),
                Self::BFLOAT => half::bf16::from_f64(number.parse().ok()?).to_bits().into(),
                Self::FLOAT => number.parse::<f32>().ok()?.to_bits().into(),
                _ => number.parse::<f64>().ok()?.to_bits(),
            },
        })
    }

    /// LLVM 22 writes a float as the bits of the same double.
    fn spell(self, bits: u64) -> String {
        match (self, f32::from_bits(bits as u32)) {
            (Self::HALF, _) => format!("0xH{bits:04X}"),
            (Self::BFLOAT, _) => format!("0xR{bits:04X}"),
            // A conversion would make a signalling NaN quiet.
            (Self::FLOAT, float) if float.is_nan() => format!(
                "0x{:016X}",
                bits >> 31 << 63 | Self::DOUBLE.infinity() | (bits & 0x7F_FFFF) << 29
            ),
            (Self::FLOAT, float) => format!("0x{:016X}", f64::from(float).to_bits()),
            _ => format!("0x{bits:016X}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::respell;

    #[test]
    fn numbers_keep_their_bits() {
        let pairs = [
            ("fmul float %x, 1.000000e-01", "fmul float %x, 0x3FB99999A0000000"),
            ("float f0x40490FDB, half -inf", "float 0x400921FB60000000, half 0xHFC00"),
            (
                "<2 x float> <float -qnan, float +snan(0x1)>",
                "<2 x float> <float 0xFFF8000000000000, float 0x7FF0000020000000>",
            ),
            ("half 1.000980e+00, double 1.0e-01", "half 0xH3C01, double 0x3FB999999999999A"),
        ];
        pairs.into_iter().for_each(|(new, old)| assert_eq!(respell(new), old));
    }

    #[test]
    fn names_strings_and_comments_stay() {
        let text = "%1.5 = call @f.2.0(c\"float 0.1 +inf\") ; 0.1\nv1.2:";
        assert_eq!(respell(text), text);
    }

    #[test]
    fn newer_attributes_and_flags_go() {
        assert_eq!(
            respell("memory(read, target_mem: none) uitofp reassoc nsz nneg i32"),
            "memory(read) uitofp nneg i32"
        );
    }
}
