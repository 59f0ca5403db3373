//! Standard output and error. Colour reaches only a terminal, and never with `NO_COLOR`.

use std::io::{self, ErrorKind, Write};

use anstyle::AnsiColor;

use crate::phrase::plain;
use crate::render::terminal::without_log_commands;
use crate::study::{Study, without_credentials};
use crate::{Error, Result};

/// Drops what is written once the reader has gone, as after `| head`. The exit status stays the command's own.
pub struct Quiet<W>(pub W);

impl<W: Write> Write for Quiet<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    result.or_else(|cause| if cause.kind() == ErrorKind::BrokenPipe { Ok(instead) } else { Err(cause) })
}

/// No name in the text can be a command to a CI runner.
pub fn print(text: &str) -> Result<()> {
    print_exactly(&without_log_commands(text))
}

/// For what a runner or a shell is meant to obey.
pub fn print_exactly(text: &str) -> Result<()> {
    let mut out = Quiet(anstream::stdout().lock());
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(|cause| Error::new(cause).in_file("standard output"))
}

/// Writes `label: message` to standard error. A message may quote users' text that no study has redacted.
pub fn complain(label: &str, message: &str) {
    let style = if label == "error" { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
    let lines: Vec<String> = without_credentials(message).lines().map(plain).collect();
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", without_log_commands(&lines.join("\n")));
}

/// Says which names are not the recorded ones, and how to choose others.
pub fn explain_names(study: &Study) {
    if let Some(mode) = study.modes().find(|mode| study.is_alias(*mode)) {
        let advice = "In report.toml, name it under [names], or publish the modes whole with keep = [\"mode\"]";
        let name = study.shown(mode);
        complain(
            "note",
            &format!("a mode is published as `{name}`, since its recorded name may be private. {advice}."),
        );
    }
    if let Some((label, value)) = study.neutral_label() {
        let (label, name) = (study.publishable(&study.label(label).name), study.shown(value));
        let advice = format!("In report.toml, name them under [names], or publish them with keep = [{label:?}]");
        complain(
            "note",
            &format!("values of `{label}` may be private, so they have names such as `{name}`. {advice}."),
        );
    }
}
