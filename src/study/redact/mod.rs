//! Makes a study's strings safe to publish.

mod commands;
mod harmless;
mod hosts;
mod public;
mod quoted;
mod scrubber;
mod secrets;

pub use hosts::is_this_machine;
pub use public::Redaction;
pub use secrets::remove as without_secrets;
