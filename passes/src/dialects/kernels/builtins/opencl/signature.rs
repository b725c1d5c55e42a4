//! Reads from a mangled name what LLVM's types do not tell: signs, and what a pointer points to.

/// A built-in's name, and the type of its first parameter, or what that points to.
pub struct Signature<'s> {
    pub name: &'s str,
    pub is_signed: bool,
    /// Whether the second parameter is the same vector of chars.
    pub is_repeated: bool,
    /// The bytes of an array's element of that type, if it is a number or a vector.
    pub size: Option<u32>,
}

impl<'s> Signature<'s> {
    pub fn of(symbol: &'s str) -> Option<Self> {
        let (name, mut rest) = counted(symbol.strip_prefix("_Z")?)?;
        loop {
            rest = rest.trim_start_matches(['P', 'V', 'K', 'r']);
            // An address space, or `_Atomic`.
            match rest.strip_prefix('U') {
                Some(qualifier) => rest = counted(qualifier)?.1,
                None => break,
            }
        }
        let (lanes, rest) = match rest.strip_prefix("Dv").and_then(|it| it.split_once('_')) {
            Some((lanes, rest)) => (u32::from(lanes.parse::<u8>().ok()?), rest),
            None => (1, rest),
        };
        let bytes = match rest.as_bytes() {
            [b'c' | b'a' | b'h', ..] => Some(1),
            [b's' | b't', ..] | [b'D', b'h', ..] => Some(2),
            [b'i' | b'j' | b'f', ..] => Some(4),
            [b'l' | b'm' | b'd', ..] => Some(8),
            _ => None,
        };
        Some(Self {
            name,
            is_signed: rest.starts_with(['c', 'a', 's', 'i', 'l']),
            is_repeated: rest.get(1..3) == Some("S_"),
            size: bytes.map(|bytes| bytes * lanes.next_power_of_two()),
        })
    }
}

/// Splits off a word that follows its length.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}
