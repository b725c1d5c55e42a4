//! Advice on text that LLVM cannot parse. It is given only where the text shows the cause.

pub fn advice(text: &[u8], complaint: &str) -> Option<&'static str> {
    let text = String::from_utf8_lossy(text);
    if complaint.contains("no longer supported") {
        Some("an older LLVM wrote this text; give its bitcode (.bc), which LLVM 22 upgrades")
    } else if is_from_newer_llvm(&text) {
        Some("an LLVM newer than 22 wrote this text; give its bitcode (.bc) instead")
    } else if is_like_hlsl(&text) {
        Some("this looks like HLSL, which needs a profile such as `-T cs_6_6`")
    } else {
        None
    }
}

/// Clang names its version in `!llvm.ident`, and only a newer LLVM writes the layout's `ve`.
fn is_from_newer_llvm(text: &str) -> bool {
    let major = |rest: &str| rest.split('.').next()?.parse::<u32>().ok();
    let is_newer_layout = |line: &str| {
        line.starts_with("target datalayout") && line.split(['-', '"']).any(|entry| entry == "ve")
    };
    text.split("clang version ").skip(1).filter_map(major).any(|major| major > 22)
        || text.lines().any(is_newer_layout)
}

fn is_like_hlsl(text: &str) -> bool {
    const SIGNS: [&str; 6] = ["numthreads(", "register(", "Buffer<", "cbuffer ", "SV_", "#include"];
    let is_ir = |line: &str| line.starts_with("define ") || line.starts_with("target ");
    !text.lines().any(is_ir) && SIGNS.iter().any(|sign| text.contains(sign))
}
