//! The command line: one file a command.

mod console;
mod program;
mod progress;
mod records;
mod study;
mod viewing;

pub use program::main;
