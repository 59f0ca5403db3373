//! hyperfine's `--export-json`: each command is a mode, and each of its runs a record.

use crate::ingest::fields::{Field, Fields, Value};
use crate::ingest::outcomes::request;
use crate::ingest::source::{Content, Format, Source, Traits};
use crate::study::{Record, TimeUnit};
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

fn read(source: &mut Source) -> Result<Content> {
    source.each_json_in_order(|item, batch| {
        let mut commands = Vec::new();
        for result in Fields::of(item)?.list("results")? {
            let result = result.object()?;
            let command = result.get("name").map_or_else(|| result.require("command"), Ok)?.text()?;
            // A command may be listed again, with another `--prepare` or a parameter that it does not show.
            let earlier = commands.iter().filter(|earlier| **earlier == command).count();
            let mode = if earlier == 0 { command.to_string() } else { format!("{command} #{}", earlier + 1) };
            commands.push(command);
            for (time, exit_code) in if result.has("measurements") { measurements(&result)? } else { times(&result)? } {
                let failure = exit_code.as_ref().map(failure_of).transpose()?.flatten();
                let mut record = Record::new(time.line, request(&mode, TimeUnit::Seconds, failure.as_deref(), batch));
                record.elapsed_ms = Some(time.time_ms(TimeUnit::Seconds)?);
                batch.push(record);
            }
        }
        Ok(())
    })?;
    Ok(Content::Records(Traits::default()))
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
