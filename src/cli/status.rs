//! The exit statuses that the commands share. 0 is success.

use crate::study::{ClaimVerdict, NoticeKind, Study};

/// The records say otherwise.
pub const REFUTED: u8 = 1;
pub const BAD_INPUT: u8 = 2;
/// The records do not settle it.
pub const UNSETTLED: u8 = 3;

/// What these verdicts earn, where each misses what was expected.
pub fn of_misses(misses: impl IntoIterator<Item = ClaimVerdict>) -> u8 {
    let status = |verdict| if verdict == ClaimVerdict::Contradicted { REFUTED } else { UNSETTLED };
    misses.into_iter().map(status).min().unwrap_or(0)
}

/// As [`of_misses`], but never 0 while records went unread, since those could change any verdict.
pub fn of_check(study: &Study, misses: impl IntoIterator<Item = ClaimVerdict>) -> u8 {
    let has_unread = study.notices.iter().any(|notice| notice.kind == NoticeKind::Unread);
    of_misses(misses.into_iter().chain(has_unread.then_some(ClaimVerdict::InsufficientData)))
}
