//! What the commands print. Colour is always written, and the stream strips it where it is unwanted.

mod preface;
mod screen;

pub use preface::opened;
pub use screen::Screen;
