//! `report run`: measures commands in shuffled rounds, and writes each record to a file that the readers know.

mod cases;
mod command;
mod executor;
mod experiment;
mod hooks;
mod journal;
mod machine;
mod measurement;
mod outlook;
mod printed;
mod process;
mod revisions;
mod rounds;
mod script;
mod scrub;
mod spawn;
mod stopping;
mod watch;
mod work;

pub use cases::Case;
pub use command::NamedCommand;
pub use executor::{Ending, Executor, Finished, Launch, Usage};
pub use experiment::Experiment;
pub use hooks::{Hooks, Unbuilt};
pub use journal::{Journal, Sitting};
pub use machine::this_machine;
pub use outlook::{Leading, Looks, Outlook};
pub use process::{Output, Processes};
pub use revisions::{Repository, Revision};
pub use rounds::{Collected, Observer};
pub use stopping::{Limits, Stop};
pub use work::{Param, Work};
