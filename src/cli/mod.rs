//! The command line: one file a command.

mod build;
mod compare;
mod console;
mod output;
mod program;
mod progress;
mod records;
mod study;
mod viewing;

pub use program::main;
