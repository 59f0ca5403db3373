//! The start of a file, from which its format is told.

use jiter::{Jiter, Peek};

/// Several lines are looked at, so that one broken line cannot hide a file's format.
const LINES_LOOKED_AT: usize = 8;

pub struct Head {
    bytes: Vec<u8>,
    keys: Vec<String>,
}

impl Head {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut keys = Vec::new();
        collect_keys(&bytes, &mut keys);
        for line in object_lines(&bytes) {
            collect_keys(line, &mut keys);
        }
        Self { bytes, keys }
    }

    /// The first 256 KiB or so, decoded. It may end in the middle of a line.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether the first JSON objects (of the file, of its array or of its lines) have this key.
    pub fn has_key(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    pub fn has_keys(&self, keys: &[&str]) -> bool {
        keys.iter().all(|key| self.has_key(key))
    }

    /// Whether each line is one JSON object, rather than a part of a document.
    pub fn is_json_lines(&self) -> bool {
        let mut lines = self.bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        match lines.next() {
            Some(first) if is_object(first) => true,
            // A document goes on below an open first line, where a broken record is followed by whole ones.
            Some(first) => !first.starts_with(b"[") && !first.ends_with(b"[") && lines.next().is_some_and(is_object),
            None => false,
        }
    }

    /// For a file that no reader recognises.
    pub fn why_unknown(&self) -> &'static str {
        if self.bytes.trim_ascii().is_empty() { "it is empty" } else { "it is in no format that report reads" }
    }
}

fn is_object(line: &[u8]) -> bool {
    let mut parser = Jiter::new(line).with_allow_inf_nan();
    line.starts_with(b"{") && parser.next_skip().is_ok() && parser.finish().is_ok()
}

fn object_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\n').filter(|line| line.starts_with(b"{")).take(LINES_LOOKED_AT)
}

/// Adds the keys of the first object, as far as it can be read.
fn collect_keys(json: &[u8], keys: &mut Vec<String>) -> Option<()> {
    let mut parser = Jiter::new(json).with_allow_inf_nan();
    if parser.peek().ok()? == Peek::Array {
        parser.known_array().ok()??;
    }
    keys.push(parser.next_object().ok()??.to_owned());
    loop {
        parser.next_skip().ok()?;
        keys.push(parser.next_key().ok()??.to_owned());
    }
}
