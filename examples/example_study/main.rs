//! Writes the simulated example study: `cargo run --example example_study -- data`.
//!
//! The seed is fixed, so the files come out the same every time. In this made-up world `verified` calls both
//! legs at once and adds a little of its own, so it is truly slightly slower than `a2a_only`.

mod cases;
mod hosted;
mod local;
mod models;
mod world;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use world::World;

fn write(path: &Path, lines: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, lines.into_iter().map(|line| format!("{line}\n")).collect::<String>())
}

fn main() -> io::Result<()> {
    let folder =
        std::env::args_os().nth(1).map(PathBuf::from).ok_or(io::Error::other("name the folder to write to"))?;
    let cases = cases::all();
    write(&folder.join("cases.jsonl"), cases.iter().map(cases::Case::listed))?;
    write(&folder.join("local/cold.jsonl"), local::run(&cases, World::new(1, "2026-03-02T09:00:00Z", true)))?;
    write(&folder.join("local/warm.jsonl"), local::run(&cases, World::new(2, "2026-03-02T09:10:00Z", false)))?;
    write(&folder.join("hosted/cloud.jsonl"), hosted::run(&cases, World::new(3, "2026-03-03T14:00:00Z", false)))?;
    let rows = models::run(World::new(4, "2026-03-04T10:00:00Z", false));
    write(&folder.join("models.csv"), [models::HEADER.to_owned()].into_iter().chain(rows))
}
