//! Runs the real binary in a temporary folder, as a user would.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("study").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes JSON Lines.
    pub fn write_lines(&self, name: &str, records: impl IntoIterator<Item = Value>) -> &Self {
        self.write(name, records.into_iter().map(|record| format!("{record}\n")).collect::<String>())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Every file under a folder, by its path from there.
    pub fn files(&self, name: &str) -> Vec<(String, Vec<u8>)> {
        files_under(&self.path(name))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_report"));
        command.args(args).current_dir(self.0.path()).env_remove("GITHUB_ACTIONS").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// Builds the report of `path` in `out/`, and returns its `summary.json`.
    pub fn build(&self, path: &str) -> Value {
        self.run(&["build", path, "-o", "out"]).exits(0);
        serde_json::from_str(&self.read("out/summary.json")).unwrap()
    }

    /// The message of a build that must be refused, and must write nothing.
    pub fn refusal(&self, path: &str) -> String {
        let ran = self.run(&["build", path, "-o", "refused"]).exits(2);
        assert!(!self.path("refused").exists());
        ran.stderr
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub fn files_under(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let named = |path: &Path| (path.strip_prefix(folder).unwrap().display().to_string(), fs::read(path).unwrap());
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| named(entry.path())).collect()
}

/// A path in the repository.
pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// An answered, live harness record of a normal case.
pub fn record(mode: &str, case: &str, elapsed_ms: f64) -> Value {
    json!({
        "case_id": case, "mode": mode, "category": "basic", "classification": "complete", "success": true,
        "adapters": {"mcp": "rates-stdio", "a2a": "https://agent.example.org"},
        "result_count": 1, "agreements": [if mode == "verified" { json!(true) } else { json!(null) }],
        "failures": {}, "warnings": [], "elapsed_ms": elapsed_ms,
    })
}

/// One record for each time, of the cases `c0`, `c1` and so on.
pub fn records(mode: &str, times: impl IntoIterator<Item = f64>) -> Vec<Value> {
    times.into_iter().enumerate().map(|(case, time)| record(mode, &format!("c{case}"), time)).collect()
}

/// `record` with these fields set.
pub fn with(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

/// `record` with no result, because `leg` timed out.
pub fn failed(record: Value, leg: &str) -> Value {
    let fields = json!({
        "classification": "adapter_failure", "success": false, "result_count": 0, "agreements": [],
        "failures": {leg: "timeout: no reply"},
    });
    with(record, fields)
}

/// The one element of `list` that has all these fields.
#[track_caller]
pub fn find(list: &Value, fields: Value) -> &Value {
    let has_fields = |item: &&Value| fields.as_object().unwrap().iter().all(|(key, value)| item[key] == *value);
    let found: Vec<&Value> = list.as_array().unwrap().iter().filter(has_fields).collect();
    assert_eq!(found.len(), 1, "looking for {fields} in {list:#}");
    found[0]
}

/// A cell of the summary's first run.
#[track_caller]
pub fn cell<'s>(summary: &'s Value, mode: &str, class: &str) -> &'s Value {
    find(&summary["runs"][0]["cells"], json!({"mode": mode, "class": class}))
}

/// The p50 comparison of `a` with `b` in the summary's first run.
#[track_caller]
pub fn comparison<'s>(summary: &'s Value, a: &str, b: &str) -> &'s Value {
    find(&summary["runs"][0]["comparisons"], json!({"a": a, "b": b, "stat": "p50"}))
}

/// The messages of the findings with this code.
pub fn findings(summary: &Value, code: &str) -> Vec<String> {
    let with_code = summary["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code);
    with_code.map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn assert_close(value: &Value, expected: f64, tolerance: f64) {
    let is_close = value.as_f64().is_some_and(|value| (value - expected).abs() <= tolerance);
    assert!(is_close, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
