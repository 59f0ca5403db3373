//! criterion's folder: `<group>/<function>/<parameter>/<baseline>/sample.json`, named by its `benchmark.json`.

use std::path::Path;

use super::measures::batch_mean;
use crate::ingest::fields::{Field, Fields, JsonItem, time_ms};
use crate::ingest::reader::{Content, Format, Head, Recording, RunIs, Source};
use crate::study::{LabelKind, Measure, TimeUnit, Traits};
use crate::{Error, Result};

pub const SAMPLE: Format = Format {
    name: "criterion",
    recognises: |head, _| head.has_keys(&["sampling_mode", "iters"]) || is_early_sample(head),
    read,
};

pub const BY_PRODUCT: Format = Format {
    name: "a file that criterion keeps beside its `sample.json`",
    recognises: |head, _| {
        head.has_keys(&["group_id", "full_id"])
            || (head.file_name() == "estimates.json" && head.mentions("\"point_estimate\""))
            || head.file_name() == "tukey.json"
            || (head.file_name() == "raw.csv" && head.has_column("iteration_count"))
    },
    read: |_| Ok(Content::Nothing),
};

/// Before version 0.3.3, a pair of lists.
fn is_early_sample(head: &Head) -> bool {
    let marks = head.bytes().iter().filter(|byte| !byte.is_ascii_whitespace());
    head.file_name() == "sample.json" && marks.take(2).eq(b"[[")
}

struct BenchmarkId {
    group: String,
    function: Option<String>,
    parameter: Option<String>,
    /// How many folders it takes, above that of the baseline.
    depth: usize,
}

fn read(source: &mut Source) -> Result<Content> {
    let (text, path) = (source.text()?, source.context.path);
    let baseline = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    // criterion ends each run by copying `new` to `base`.
    let newest = path.parent().map(|folder| folder.with_file_name("new").join("sample.json"));
    if baseline == "base"
        && !source.file.named
        && newest.is_some_and(|it| std::fs::read(it).is_ok_and(|new| new == text))
    {
        return Ok(Content::Nothing);
    }
    let id =
        source.companion("benchmark.json", "criterion's name of a benchmark", |_, bytes| BenchmarkId::read(bytes))?;
    let id =
        id.ok_or_else(|| Error::new("criterion's `benchmark.json`, which names the benchmark, is not beside it"))?;
    // Without a function, a group compares its parameters.
    let mode = match (&id.function, &id.parameter) {
        (Some(function), _) => function.clone(),
        (None, Some(parameter)) => format!("{}/{parameter}", id.group),
        (None, None) => id.group.clone(),
    };
    let [iterations, times] = lists(JsonItem { bytes: &text, line: 1 })?;
    if iterations.len() != times.len() {
        return Err(Error::new(format!("there are {} `iters` but {} `times`", iterations.len(), times.len())));
    }
    for (count, time) in iterations.iter().zip(&times) {
        let each_ms = time_ms("times", time.number()? / count.whole::<u64>()? as f64, TimeUnit::Nanoseconds);
        let mut record = source.batch.push(time.line, None);
        record.measure(&batch_mean(Measure::ELAPSED), each_ms.map_err(|error| error.at_line(time.line))?);
        record.mode(&mode).label("run", &*baseline);
        record.label("group", &*id.group).label_of_kind("parameter", LabelKind::Setting, id.parameter.as_deref());
    }
    Ok(Content::Records(Recording {
        run_is: RunIs::Above(id.depth + 1),
        traits: Traits::timed_in(TimeUnit::Nanoseconds),
        reading: "mode from `benchmark.json`, run from the baseline, time from `times` over `iters` (ns)".to_owned(),
        ..Recording::default()
    }))
}

fn lists(sample: JsonItem) -> Result<[Vec<Field>; 2]> {
    let sample = Field::of("sample".into(), sample)?;
    if sample.is_object() {
        let sample = sample.object()?;
        return Ok([sample.require("iters")?.list()?, sample.require("times")?.list()?]);
    }
    match &sample.list()?[..] {
        [iterations, times] => Ok([iterations.list()?, times.list()?]),
        _ => Err(sample.refuse("a list of counts and a list of times")),
    }
}

impl BenchmarkId {
    fn read(bytes: &[u8]) -> Result<Self> {
        let id = Fields::of(JsonItem { bytes, line: 1 })?;
        let text = |field: &Field| Ok(field.text()?.into_owned());
        let (function, parameter) = (id.read("function_id", text)?, id.read("value_str", text)?);
        let depth = 1 + usize::from(function.is_some()) + usize::from(parameter.is_some());
        Ok(Self { group: text(id.require("group_id")?)?, function, parameter, depth })
    }
}
