//! The hash of the table of words, shared with the build script that fills the table.

pub const SLOTS: usize = 4096;

/// Where the search for a word starts.
pub fn slot(word: &str) -> usize {
    let hash = word
        .bytes()
        .fold(0u32, |hash, byte| hash.wrapping_mul(33) ^ u32::from(byte));
    (hash.wrapping_mul(0x9E37_79B9) >> (32 - SLOTS.ilog2())) as usize
}
