//! From a file of any shape to a table of typed columns. What the columns mean is left to a recipe.

mod axis;
mod cell;
mod document;
mod flat;
mod repeated_sheets;
mod rows;
mod sections;
mod table;
mod widths;
mod workbook;

pub use cell::{Cell, digest};
pub use document::{ANY, Found, ListShape, walk};
pub use flat::{UNNAMED, unfold_delimited, unfold_rows};
pub use rows::Rows;
pub use sections::SECTION;
pub use table::{Column, Origin, Profile, Table, View};
pub use widths::Uneven;
pub use workbook::unfold_workbook;
