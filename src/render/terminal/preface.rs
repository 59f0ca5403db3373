//! What must be said wherever figures are given.

use super::screen::Screen;
use crate::render::prose::study;
use crate::render::view::View;

/// A screen that starts by saying which data is simulated, and which was filtered out.
pub fn opened(view: &View) -> Screen {
    let mut screen = Screen::default();
    screen.warning(&study::simulated(view.study));
    screen.warning(&study::filtered(view).unwrap_or_default());
    screen
}
