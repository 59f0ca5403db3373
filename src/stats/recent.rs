//! Remembers searches that depend on a few numbers alone. The runs of a study mostly ask for the same ones.

use std::cell::RefCell;

const MOST_KEPT: usize = 4096;

/// For one thread.
pub(super) struct Recent<Answer>(RefCell<foldhash::HashMap<[u64; 3], Answer>>);

impl<Answer: Clone> Recent<Answer> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, question: [f64; 3], work_out: impl FnOnce() -> Answer) -> Answer {
        let mut known = self.0.borrow_mut();
        if known.len() == MOST_KEPT {
            known.clear();
        }
        known.entry(question.map(f64::to_bits)).or_insert_with(work_out).clone()
    }
}
