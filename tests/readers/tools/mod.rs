//! What other tools write, beyond their samples.

mod inspect;
mod jmeter;
mod k6;
mod load;
mod micro;
mod models;
mod summaries;
