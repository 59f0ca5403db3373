//! A stand-in for the currency coordinator. It prints one simulated execution, and waits for nothing.
//!
//! Usage: `coordinator verified|a2a_only STATE_FILE`. The file counts the calls, so that each knows its place.

mod stand_in;

use std::error::Error;
use std::fs::File;
use std::io::Write;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (is_verified, state) = match &arguments[..] {
        [mode, state] if mode == "verified" || mode == "a2a_only" => (mode == "verified", state),
        _ => return Err("usage: coordinator verified|a2a_only STATE_FILE".into()),
    };
    let mut state = File::options().create(true).append(true).open(state)?;
    let calls_before = state.metadata()?.len();
    state.write_all(b".")?;
    println!("{:#}", stand_in::execution(is_verified, calls_before));
    Ok(())
}
