//! What work on several cores needs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Poison is passed over, because the panic behind it ends the command anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shares out items whose work is itself shared out.
///
/// A thread that waits for its own jobs takes up another item meanwhile. With thousands, its stack would run out.
pub fn in_shares<Items>(items: Items) -> impl IndexedParallelIterator<Item = Items::Item>
where
    Items: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    const MOST_SHARES: usize = 64;
    let items = items.into_par_iter();
    let least = items.len() / MOST_SHARES + 1;
    items.with_min_len(least)
}
