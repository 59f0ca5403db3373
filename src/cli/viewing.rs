//! Joins what every study is looked at for with what only a verifying one is.

use crate::analysis::Evaluator;
use crate::render::{Supplement, View};

/// The view of a study, with all its findings.
pub fn view<'s>(evaluator: &'s Evaluator<'s>) -> View<'s> {
    View::new(evaluator, crate::render::caveats(evaluator))
}

/// What the other layers add to a page or a screen.
pub fn supplement(_view: &View) -> Supplement {
    Supplement::default()
}
