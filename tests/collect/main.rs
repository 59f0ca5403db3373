//! `report run` and `report diff`. No test here goes by how long something took.

#[path = "../../examples/coordinator/stand_in.rs"]
mod coordinator;
mod diff;
mod options;
mod printed;
mod processes;
mod revisions;
mod rounds;
mod simulation;
#[path = "../support/mod.rs"]
mod support;
