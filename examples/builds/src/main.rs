use std::io::Write;

static SCALE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/scale.dxil"));

fn main() -> std::io::Result<()> {
    std::io::stdout().write_all(SCALE)
}
