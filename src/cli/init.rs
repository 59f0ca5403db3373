//! `report init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use toml::Value;
use unicode_width::UnicodeWidthStr;

use super::console;
use super::study::{StudyArgs, StudyOptions};
use crate::ingest::{ColumnReading, Explained, Progress, Reading};
use crate::phrase::{counted, list, plain, shortened};
use crate::study::{Config, Role, Study};
use crate::{Error, Result};

const LONGEST_VALUE: usize = 16;
const OPENING: &str = "\
# How these records are read. `report init` wrote it; change whatever is wrong.
# A label is: mode, case, run, environment, phase, group, work, detail or id.
# A measure is: measure, lower or higher. A column that is \"ignored\" counts for nothing.
# A sign of failure is: success, failed, error, status or exit_code. Or write, say, failed = [\"state=broken\"].
";

/// Show how each column is read, and write that down as report.toml
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report init results/
  report init results/ --unit ms --mode-from route

An existing report.toml is never overwritten.")]
pub struct InitArgs {
    #[command(flatten)]
    study: StudyArgs,
}

impl InitArgs {
    pub fn run(self) -> Result<u8> {
        let Explained { study, readings, config_path } =
            self.study.options.explain(&self.study.paths, &Progress::default())?;
        let mut screen = String::from_iter(readings.iter().map(shown));
        screen.extend(crate::render::terminal::readings(&study).into_iter().map(|line| plain(&line) + "\n"));
        let name = plain(&config_path.display().to_string());
        let created =
            match self.study.options.config.is_some() || self.study.paths.iter().any(|path| path.as_os_str() == "-") {
                true => return console::print(&screen).map(|()| 0),
                false => std::fs::File::create_new(&config_path),
            };
        let write = |mut file: std::fs::File| {
            let skipped = to_skip(&study, &readings, &self.study.paths);
            file.write_all(written(&study.config, &readings, &skipped).as_bytes()).map(|()| skipped.len())
        };
        match created.and_then(write) {
            Ok(0) => console::print(&format!("{screen}\nWrote {name}\n")).map(|()| 0),
            Ok(skipped) => {
                let more = format!("It lists {} that gave no records under `skip`.", counted(skipped, "file"));
                console::print(&format!("{screen}\nWrote {name}\n{more}\n")).map(|()| 0)
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {
                let advice = "To save this reading instead, delete it and run this again.";
                console::print(&format!("{screen}\n{name} is already there, and was left as it is. {advice}\n"))
                    .map(|()| 0)
            }
            Err(cause) => Err(Error::io(&config_path, cause)),
        }
    }
}

/// The files that were left out, and that the written recipe would read or stop at. It is tried until there are no more.
fn to_skip<'s>(study: &'s Study, readings: &[Reading], paths: &[PathBuf]) -> Vec<&'s str> {
    const MOST_TRIALS: usize = 12;
    let inputs = foldhash::HashSet::from_iter(study.inputs.iter().map(|input| input.path));
    let left_out = study.notices.iter().filter(|notice| !inputs.contains(&notice.path));
    let (mut left_out, mut skipped) = (Vec::from_iter(left_out.map(|it| (study.raw(it.path), it.message))), Vec::new());
    for _ in 0..if left_out.is_empty() { 0 } else { MOST_TRIALS } {
        let trial = StudyOptions::load_under(&written(&study.config, readings, &skipped), paths);
        let read = trial.iter().flat_map(|again| again.inputs.iter().map(|input| again.raw(input.path)));
        let read = foldhash::HashSet::from_iter(read);
        // The files that were left out for the same reason would each stop it in turn.
        let stopped_at = trial.as_ref().err().and_then(|error| error.file.as_deref()).map(Path::new);
        let reason = left_out.iter().find(|(path, _)| stopped_at.is_some_and(|it| it.ends_with(path))).map(|it| it.1);
        let count = skipped.len();
        let in_the_way = left_out.extract_if(.., |(path, why)| read.contains(path) || Some(*why) == reason);
        skipped.extend(in_the_way.map(|(path, _)| path));
        if skipped.len() == count {
            break;
        }
    }
    skipped
}

fn shown(reading: &Reading) -> String {
    let row = |column: &ColumnReading| {
        let values = column
            .values
            .0
            .iter()
            .map(|value| shortened(value, LONGEST_VALUE))
            .chain(column.values.1.then(|| "...".to_owned()));
        [&*column.name, column.holds, &Vec::from_iter(values).join(", "), column.role.as_str(), column.reason]
            .map(plain)
    };
    let head = ["column", "holds", "such as", "role", "because"].map(str::to_owned);
    let rows = Vec::from_iter([head].into_iter().chain(reading.columns.iter().map(row)));
    let widths: [usize; 5] = std::array::from_fn(|place| rows.iter().map(|row| row[place].width()).max().unwrap_or(0));
    let line = |row: &[String; 5]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {cell}{}", " ".repeat(width - cell.width())));
        format!("{}\n", String::from_iter(cells).trim_end())
    };
    let files = &reading.recipe.files;
    let title = if files.len() > 3 {
        format!("{}, such as {}", counted(files.len(), "file"), files[0])
    } else {
        list(files, 3)
    };
    format!("{}\n{}\n", plain(&title), String::from_iter(rows.iter().map(line)))
}

fn key(name: &str, values: impl IntoIterator<Item = impl ToString>, is_list: bool) -> String {
    match &Vec::from_iter(values.into_iter().map(|value| Value::from(value.to_string())))[..] {
        [] => String::new(),
        [only] if !is_list => format!("{name} = {only}\n"),
        values => format!("{name} = {}\n", Value::from(values.to_vec())),
    }
}

/// It holds no value of any record, since it is published with them or without.
fn written(config: &Config, readings: &[Reading], skipped: &[&str]) -> String {
    let mut text = OPENING.to_owned();
    for (name, values) in
        [("by", &config.by), ("pool", &config.pool), ("where", &config.filters), ("better", &config.better)]
    {
        text += &key(name, values, true);
    }
    text += &(key("mode_from", &config.mode_from, false)
        + &key("case_from", &config.case_from, false)
        + &key("path", &config.path, false));
    text += &key("skip", skipped, true);
    for Reading { recipe, columns } in readings {
        text += "\n[[table]]\n";
        text += &key("files", recipe.files.iter().filter(|_| readings.len() > 1), true);
        let single = [("records", &recipe.records), ("stack", &recipe.stack), ("time", &recipe.time)];
        text.extend(single.map(|(name, value)| key(name, value, false)));
        text += &key("path", recipe.path.iter().filter(|_| config.path.is_none()), false);
        text += &(key("unit", recipe.unit, false)
            + &key("lines", &recipe.lines, true)
            + &key("header", &recipe.header, true)
            + &key("failed", &recipe.failed, true));
        text += if recipe.ragged { "ragged = true\n" } else { "" };
        text += if recipe.means { "means = true\n" } else { "" };
        text += "\n[table.roles]\n";
        let is_pinned = |it: &&ColumnReading| {
            it.role != Role::Time && (recipe.path.is_some() || it.holds != ColumnReading::OF_PATH)
        };
        // A column may be named like a part of the path, and a key stands once.
        let mut named = foldhash::HashSet::default();
        for column in columns.iter().filter(is_pinned).filter(|it| named.insert(&it.name)) {
            let is_bare = column.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let name = if is_bare { column.name.clone() } else { serde_json::Value::from(&*column.name).to_string() };
            text += &format!("{:<32} # {}\n", format!("{name} = \"{}\"", column.role), column.reason);
        }
    }
    text
}
