//! A hash that is the same in every release and on every machine.

/// FNV-1a, from a start of the caller's choice.
pub fn stable_hash(start: u64, text: &str) -> u64 {
    text.bytes().fold(start, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}
