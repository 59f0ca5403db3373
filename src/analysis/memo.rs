//! Remembers answers, since a page, its JSON and the terminal ask the same questions.

use std::hash::Hash;
use std::sync::Mutex;

use crate::hash::lock;

pub(super) struct Memo<Question, Answer>(Mutex<foldhash::HashMap<Question, Answer>>);

impl<Question, Answer> Default for Memo<Question, Answer> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Question: Clone + Eq + Hash, Answer: Clone> Memo<Question, Answer> {
    /// Two threads may both work an answer out. To wait instead could deadlock threads that steal each other's work.
    pub fn get(&self, question: &Question, work_out: impl FnOnce() -> Answer) -> Answer {
        if let Some(known) = lock(&self.0).get(question) {
            return known.clone();
        }
        let answer = work_out();
        lock(&self.0).insert(question.clone(), answer.clone());
        answer
    }
}
