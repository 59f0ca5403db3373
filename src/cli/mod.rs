//! The command line: one file a command.

mod console;
mod program;
mod viewing;

pub use program::main;
