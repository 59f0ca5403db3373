//! SHA-256, of inputs as they are read and of the files that were written.

use sha2::{Digest, Sha256};

pub fn sha256(bytes: &[u8]) -> String {
    in_hex(Sha256::new_with_prefix(bytes))
}

pub fn in_hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
