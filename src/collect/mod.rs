//! `report run`: measures commands in shuffled rounds, and writes each record to a file that the readers know.

mod command;
mod executor;
mod journal;
mod machine;
mod outlook;
mod printed;
mod process;
mod rounds;
mod script;
mod scrub;
mod stopping;

pub use command::{Mode, cases_in};
pub use executor::{Ending, Executor, Finished};
pub use journal::{Journal, Sitting};
pub use machine::this_machine;
pub use outlook::{Leading, Outlook};
pub use process::Processes;
pub use rounds::{Collected, Experiment, Observer};
pub use stopping::{Limits, Stop};
