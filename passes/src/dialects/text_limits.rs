//! Refuses the text on which LLVM's parser would overflow its stack, or spend much time or memory
//! before our checks see the module.

use crate::context::limits;
use crate::diagnostic::Fallible;
use crate::ir::Map;

pub fn check(text: &[u8]) -> Fallible {
    check_brackets(text)?;
    check_named_types(text)
}

/// The parser recurses at each bracket, outside strings and comments. It also builds each lane of a
/// `splat`, which a few letters can make huge.
fn check_brackets(text: &[u8]) -> Fallible {
    let mut matters = [false; 256];
    b"([{<>}])\";".iter().for_each(|&byte| matters[usize::from(byte)] = true);
    let (mut depth, mut deepest, mut bytes) = (0_u64, 0, text.iter());
    let (mut vector, mut lanes_in_long_splats) = (text, 0_u64);
    while let Some(&byte) = bytes.find(|&&byte| matters[usize::from(byte)]) {
        match byte {
            b'(' | b'[' | b'{' | b'<' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            b'"' => _ = bytes.find(|&&byte| byte == b'"'),
            _ => _ = bytes.find(|&&byte| byte == b'\n'),
        }
        if byte == b'<' {
            vector = bytes.as_slice();
        } else if byte == b'>' && bytes.as_slice().trim_ascii_start().starts_with(b"splat") {
            let lanes = Some(leading_number(vector)).filter(|&lanes| lanes > limits::SCALARS.most);
            lanes_in_long_splats = lanes_in_long_splats.saturating_add(lanes.unwrap_or(0));
        }
    }
    // A variable's initializer may be longer than a value, but not than the variable.
    if lanes_in_long_splats > limits::PRIVATE_BYTES.most {
        limits::SCALARS.check(lanes_in_long_splats)?;
    }
    limits::NESTING.check(deepest)
}

fn leading_number(text: &[u8]) -> u64 {
    let digits = text.trim_ascii_start().iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |sum: u64, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// For each struct that it defines, the parser walks all the structs inside.
fn check_named_types(text: &[u8]) -> Fallible {
    let mut depths = Map::<&[u8], u64>::default();
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
    for line in lines.take_while(|line| !line.starts_with(b"define ")) {
        let Some((name, rest)) = line.strip_prefix(b"%").map(split_name) else { continue };
        let value = rest.trim_ascii_start().strip_prefix(b"=").unwrap_or_default();
        let Some(mut body) = value.trim_ascii_start().strip_prefix(b"type") else { continue };
        let mut depth = 0;
        while let Some(start) = body.iter().position(|byte| b"%;".contains(byte))
            && body[start] == b'%'
        {
            let inner;
            (inner, body) = split_name(&body[start + 1..]);
            // Old text has typed pointers.
            if !body.starts_with(b"*") {
                depth = depth.max(depths.get(inner).map_or(0, |depth| depth + 1));
            }
        }
        limits::NESTING.check(depth)?;
        depths.insert(name, depth);
    }
    Ok(())
}

fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    let length = match text {
        [b'"', rest @ ..] => rest.iter().position(|&byte| byte == b'"').map(|at| at + 2),
        _ => text.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"-$._".contains(byte)),
    };
    text.split_at(length.unwrap_or(text.len()))
}
