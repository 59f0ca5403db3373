//! `report run` and `report diff`. No test here goes by how long something took.

#[path = "../../examples/coordinator/stand_in.rs"]
mod coordinator;
mod diff;
mod printed;
mod processes;
mod rounds;
mod simulation;
#[path = "../support/mod.rs"]
mod support;
