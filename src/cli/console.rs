//! Standard output and error. Colour reaches only a terminal, and never with `NO_COLOR`.

use std::io::{self, ErrorKind, Write};

use anstyle::AnsiColor;

use crate::phrase::plain;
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

pub fn print(text: &str) -> Result<()> {
    let mut out = Quiet(anstream::stdout().lock());
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(|cause| Error::new(cause).in_file("standard output"))
}

/// Writes `label: message` to standard error. A message may quote users' text.
pub fn complain(label: &str, message: &str) {
    let style = if label == "error" { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
    let lines: Vec<String> = message.lines().map(plain).collect();
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}
