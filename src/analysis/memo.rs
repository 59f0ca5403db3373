//! Remembers answers, since a page, its JSON and the terminal ask the same questions.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use crate::threads::lock;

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

/// As [`Memo`], for answers that take much room: the oldest are forgotten.
pub(super) struct ShortMemo<Question, Answer> {
    kept: Mutex<Kept<Question, Answer>>,
    room: usize,
    size: fn(&Answer) -> usize,
}

struct Kept<Question, Answer> {
    answers: foldhash::HashMap<Question, Arc<OnceLock<Answer>>>,
    by_age: VecDeque<(Question, usize)>,
    size: usize,
}

impl<Question: Clone + Eq + Hash, Answer: Clone> ShortMemo<Question, Answer> {
    pub fn new(room: usize, size: fn(&Answer) -> usize) -> Self {
        Self { kept: Mutex::new(Kept { answers: Default::default(), by_age: VecDeque::new(), size: 0 }), room, size }
    }

    /// A second thread waits for the first, so `work_out` must hand no job to other threads.
    pub fn get(&self, question: Question, work_out: impl FnOnce() -> Answer) -> Answer {
        let slot = Arc::clone(lock(&self.kept).answers.entry(question.clone()).or_default());
        let keep = || {
            let answer = work_out();
            let (size, mut kept) = ((self.size)(&answer), lock(&self.kept));
            while kept.size + size > self.room
                && let Some((oldest, freed)) = kept.by_age.pop_front()
            {
                kept.answers.remove(&oldest);
                kept.size -= freed;
            }
            kept.by_age.push_back((question, size));
            kept.size += size;
            answer
        };
        slot.get_or_init(keep).clone()
    }
}
