//! SHA-256, of inputs as they are read and of the files that were written.

use std::sync::Mutex;

use sha2::{Digest, Sha256};

use crate::threads::lock;

pub fn sha256(bytes: &[u8]) -> String {
    in_hex(Sha256::new_with_prefix(bytes))
}

fn in_hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The hash of a file that several threads take turns to read.
///
/// Hashing takes longer than parsing and cannot be shared out, so it must at least not hold up the next read.
#[derive(Default)]
pub struct RunningHash {
    waiting: Mutex<Vec<u8>>,
    hash: Mutex<Sha256>,
}

impl RunningHash {
    /// Keeps bytes to be hashed by the next [`Self::catch_up`].
    pub fn defer(&self, bytes: &[u8]) {
        lock(&self.waiting).extend_from_slice(bytes);
    }

    /// Hashes the deferred bytes. `turn` is released as soon as their place in the order is sure.
    pub fn catch_up<Turn>(&self, turn: Turn) {
        let bytes = std::mem::take(&mut *lock(&self.waiting));
        if !bytes.is_empty() {
            let mut hash = lock(&self.hash);
            drop(turn);
            hash.update(bytes);
        }
    }

    pub fn finish(&self) -> String {
        self.catch_up(());
        in_hex(lock(&self.hash).clone())
    }
}
