//! The file of records: one JSON object a line, each written as soon as it is measured.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, SecondsFormat, Utc};
use serde::Serialize;

use super::measurement::Measurement;
use crate::{Error, Result};

/// What all the records of one `report run` share.
#[derive(Debug, Serialize)]
pub struct Sitting {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    pub seed: u32,
    pub machine: String,
    /// When the executor's clock read 0.
    #[serde(skip)]
    pub began: DateTime<Utc>,
}

#[derive(Debug)]
pub struct Journal {
    file: File,
    pub path: PathBuf,
    pub(super) sitting: Sitting,
    pub(super) records: u64,
    pub(super) warmup_records: u64,
}

impl Journal {
    /// Makes a new file. Without a name, or with a folder's, it is named after the time.
    pub fn create(wanted: Option<&Path>, sitting: Sitting) -> Result<Self> {
        let wanted = wanted.unwrap_or(Path::new(""));
        let is_folder = wanted.is_dir() || wanted.to_string_lossy().ends_with('/') || wanted.as_os_str().is_empty();
        let folder = if is_folder { wanted } else { wanted.parent().unwrap_or(wanted) };
        fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
        let stem = sitting.began.format("run-%Y-%m-%d-%H%M%S").to_string();
        let mut path = if is_folder { folder.join(format!("{stem}.jsonl")) } else { wanted.to_owned() };
        let mut tried = 1;
        loop {
            match File::create_new(&path) {
                Ok(file) => return Ok(Self { file, path, sitting, records: 0, warmup_records: 0 }),
                Err(cause) if cause.kind() != ErrorKind::AlreadyExists => return Err(Error::io(&path, cause)),
                Err(_) if is_folder => tried += 1,
                Err(_) => {
                    let message = "it exists already, and records are never overwritten; name another file with -o";
                    return Err(Error::new(message).in_file(path.display()));
                }
            }
            path = folder.join(format!("{stem}-{tried}.jsonl"));
        }
    }

    pub(super) fn write(&mut self, entry: Measurement) -> Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            entry: &'a Measurement<'a>,
            started_at: String,
            #[serde(flatten)]
            sitting: &'a Sitting,
        }
        let started_at = (self.sitting.began + entry.started).to_rfc3339_opts(SecondsFormat::Micros, true);
        let mut line = serde_json::json!(Line { entry: &entry, started_at, sitting: &self.sitting });
        for (name, value) in entry.printed {
            // The command may know its usage better, as a client does that asks its server.
            if line.get(&name).is_none() || Measurement::USAGE.contains(&&*name) {
                line[name] = value;
            }
        }
        // One write, so that no reader and no signal finds half a line.
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|cause| Error::io(&self.path, cause))?;
        self.records += 1;
        self.warmup_records += u64::from(entry.warmup);
        Ok(())
    }

    /// Takes back the file of a run that never got going.
    pub fn discard(&self) {
        // The reason for giving up is the error worth showing.
        let _ = fs::remove_file(&self.path);
    }
}
