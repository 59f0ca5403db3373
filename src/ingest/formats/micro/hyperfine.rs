//! hyperfine's `--export-json`: each command is a mode, and each of its runs a record.

use foldhash::HashMap;

use crate::ingest::fields::{Field, Fields, Value};
use crate::ingest::formats::labels::users_label;
use crate::ingest::reader::{Content, Format, Recording, Source};
use crate::study::{Batch, Direction, LabelKind, Measure, NewRecord, TimeUnit, Traits, Unit};
use crate::{Error, Result};

pub const FORMAT: Format = Format {
    name: "hyperfine",
    recognises: |head, _| {
        head.has_key("results")
            && head.mentions("\"command\"")
            && ["\"times\"", "\"time_wall_clock\""].iter().any(|key| head.mentions(key))
    },
    read,
};

const COUNTERS: [&str; 5] = ["cpu_cycles", "instructions", "cache_references", "cache_misses", "branch_misses"];

fn read(source: &mut Source) -> Result<Content> {
    let mut hidden = 0;
    source.each_row_in_order(|export, batch| read_export(export, &mut hidden, batch))?;
    if hidden > 0 {
        let sentence = format!(
            "hyperfine 1 records the most memory that any command has used so far. {hidden} runs stayed within that \
             of an earlier command, and so have no figure for it."
        );
        source.finding("memory_not_recorded", hidden, sentence);
    }
    Ok(Content::Records(Recording {
        traits: Traits { time_unit: TimeUnit::Seconds, modes_are_commands: true, ..Traits::default() },
        reading: "mode from `command`, time in s, failure from the exit code".to_owned(),
        ..Recording::default()
    }))
}

/// `hidden` counts the runs whose memory is that of an earlier command.
fn read_export(export: &Fields, hidden: &mut usize, batch: &mut Batch) -> Result<()> {
    let results = export.list("results")?.iter().map(Field::object).collect::<Result<Vec<_>>>()?;
    let commands = results.iter().map(Command::read).collect::<Result<Vec<_>>>()?;
    let mut most_so_far = 0.0;
    for (result, (command, mode)) in results.iter().zip(commands.iter().zip(modes(&commands))) {
        let timed = if result.has("measurements") { measurements(result)? } else { times(result)? };
        let (runs, memories, most_before) =
            (result.list("measurements")?, result.list("memory_usage_byte")?, most_so_far);
        for (place, (time, exit_code)) in timed.into_iter().enumerate() {
            let failure = exit_code.as_ref().map(failure_of).transpose()?.flatten();
            let mut record = batch.push(time.line, failure.as_deref());
            record.mode(&mode).elapsed_ms(time.time_ms(TimeUnit::Seconds)?);
            if let Some(run) = runs.get(place) {
                add_usage(&run.object()?, &mut record)?;
            }
            // It is 0 on Windows.
            if let Some(bytes) = memories.get(place).map(Field::number).transpose()?.filter(|bytes| *bytes > 0.0) {
                *hidden += usize::from(bytes == most_before);
                record.measure(&Measure::PEAK_MEMORY, (bytes != most_before).then_some(bytes));
                most_so_far = bytes;
            }
            for (name, value) in &command.parameters {
                record.label_of_kind(&users_label("param", name), LabelKind::Setting, value.as_str());
            }
        }
    }
    Ok(())
}

/// What hyperfine 2 measures besides the time.
fn add_usage(run: &Fields, record: &mut NewRecord) -> Result<()> {
    let value = |name| run.at(&[name, "value"]);
    record.measure(&Measure::CPU, value("time_cpu").map(|time| time.time_ms(TimeUnit::Seconds)).transpose()?);
    let counters = COUNTERS.map(|name| (name, Measure::named(name, Unit::Number, Direction::Lower)));
    for (name, measure) in [("memory_peak_resident", Measure::PEAK_MEMORY)].into_iter().chain(counters) {
        record.measure(&measure, value(name).as_ref().map(Field::number).transpose()?);
    }
    Ok(())
}

struct Command {
    name: String,
    parameters: Vec<(String, String)>,
}

impl Command {
    fn read(result: &Fields) -> Result<Self> {
        let name = result.get("name").map_or_else(|| result.require("command"), Ok)?.text()?.into_owned();
        let parameter = |field: &Field| {
            // hyperfine 2 wraps each in an object.
            let value = if field.is_object() { field.object()?.require("value")?.clone() } else { field.clone() };
            Ok((field.name.to_string(), value.text()?.into_owned()))
        };
        let parameters = result.read("parameters", Field::object)?.map(|parameters| parameters.all).unwrap_or_default();
        Ok(Self { name, parameters: parameters.iter().map(parameter).collect::<Result<_>>()? })
    }
}

/// A command may be listed again, with a parameter that only its `--prepare` uses, or with another `--prepare`.
fn modes(commands: &[Command]) -> Vec<String> {
    let (mut first_values, mut varies) = (HashMap::default(), foldhash::HashSet::default());
    for command in commands {
        for (name, value) in &command.parameters {
            if *first_values.entry((&command.name, name)).or_insert(value) != value {
                varies.insert((&command.name, name));
            }
        }
    }
    let mut uses = HashMap::<String, usize>::default();
    let mode = |command: &Command| {
        let telling = command.parameters.iter().filter(|(name, _)| varies.contains(&(&command.name, name)));
        let telling: Vec<String> = telling.map(|(name, value)| format!("{name}={value}")).collect();
        let name = &command.name;
        let name = if telling.is_empty() { name.clone() } else { format!("{name} ({})", telling.join(", ")) };
        match *uses.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => name,
            uses => format!("{name} #{uses}"),
        }
    };
    commands.iter().map(mode).collect()
}

/// A run's time in seconds, and its exit code where the export has them.
type Timed<'a> = (Field<'a>, Option<Field<'a>>);

/// hyperfine 1 writes two lists side by side.
fn times<'a>(result: &Fields<'a>) -> Result<Vec<Timed<'a>>> {
    let (times, exit_codes) = (result.require("times")?.list()?, result.list("exit_codes")?);
    if !exit_codes.is_empty() && exit_codes.len() != times.len() {
        let message = format!("there are {} `times` but {} `exit_codes`", times.len(), exit_codes.len());
        return Err(Error::new(message).at_line(result.line));
    }
    let mut exit_codes = exit_codes.into_iter();
    Ok(times.into_iter().map(|time| (time, exit_codes.next())).collect())
}

/// hyperfine 2 writes an object for each run.
fn measurements<'a>(result: &Fields<'a>) -> Result<Vec<Timed<'a>>> {
    let timed = |run: &Field<'a>| {
        let run = run.object()?;
        let clock = run.require("time_wall_clock")?.object()?;
        if let Some(unit) = clock.get("unit").filter(|unit| unit.text().is_ok_and(|unit| unit != "second")) {
            return Err(unit.refuse("`second`"));
        }
        Ok((clock.require("value")?.clone(), run.all.into_iter().find(|field| field.name == "exit_code")))
    };
    result.list("measurements")?.iter().map(timed).collect()
}

fn failure_of(exit_code: &Field) -> Result<Option<String>> {
    if matches!(exit_code.value, Value::Null) {
        return Ok(Some("ended without an exit code".to_owned()));
    }
    let code: i64 = exit_code.whole()?;
    Ok((code != 0).then(|| format!("exit code {code}")))
}
