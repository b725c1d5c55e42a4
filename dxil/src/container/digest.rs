//! The digest that signs a container: MD5, with the length at both ends of the last block.

const BLOCK: usize = 64;

pub fn compute(data: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
    let (blocks, tail) = data.as_chunks::<BLOCK>();
    md5::block_api::compress(&mut state, blocks);

    // The tail and its end mark share the last block with the two lengths if they fit.
    let mut last = [[0; BLOCK]; 2];
    let fits = tail.len() < BLOCK - 8;
    let start = if fits { BLOCK + 4 } else { 0 };
    let bytes = last.as_flattened_mut();
    bytes[start..][..tail.len()].copy_from_slice(tail);
    bytes[start + tail.len()] = 0x80;
    let length = data.len() as u32;
    last[1][..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[1][BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    md5::block_api::compress(&mut state, &last[usize::from(fits)..]);

    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}
