//! Files: which there are, and their bytes as text in blocks.

mod blocks;
mod discover;
mod stream;

pub use blocks::{Part, Tally, in_parallel, in_parts};
pub use discover::{File, StudyFiles, data_files, find, kinds_of_files, relative_to};
pub use stream::{MAX_UNPACKED_BYTES, Progress, RowsEnd, Stream, last_line_end, read_text};
