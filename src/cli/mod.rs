//! The command line: one file a command.

mod build;
mod compare;
mod console;
mod diff;
mod output;
mod program;
mod progress;
mod records;
#[cfg(unix)]
mod run;
mod study;
mod viewing;
#[cfg(unix)]
mod watching;

pub use program::main;
