//! lm-evaluation-harness, with `--log_samples`: a folder for each model, and in it a file of samples for each task.

use std::path::Path;

use foldhash::HashMap;

use super::replies::named_score;
use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::reader::{Content, Format, Recording, RunIs, Source};
use crate::study::{Measure, Row, Traits};

const NAME: &str = "lm-evaluation-harness";

pub const SAMPLES: Format =
    Format { name: NAME, recognises: |head, _| head.has_keys(&["doc_id", "doc", "filtered_resps"]), read };

pub const RESULTS: Format = Format {
    name: NAME,
    recognises: |head, _| head.has_keys(&["results", "group_subtasks", "configs"]),
    read: |source| {
        let beside = std::fs::read_dir(folder_of(source.context.path)).into_iter().flatten().flatten();
        Ok(match beside.into_iter().any(|file| file.file_name().to_string_lossy().starts_with("samples_")) {
            true => Content::Nothing,
            false => Content::Unusable(format!("it is {NAME}'s summary; run it with `--log_samples`")),
        })
    },
};

/// Numbers of a sample that are no score. Under `perplexity` stands a log-likelihood, whose mean is no perplexity.
const NO_SCORES: [&str; 3] = ["doc_id", "target", "perplexity"];

fn folder_of(file: &Path) -> std::path::PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    file.parent().unwrap_or(&file).to_owned()
}

/// `samples_gsm8k_2026-01-31T09-15-00.123456` is of `gsm8k`.
fn task_of(stem: &str) -> &str {
    let name = stem.strip_prefix("samples_").unwrap_or(stem);
    let is_date = |part: &str| part.starts_with(|it: char| it.is_ascii_digit()) && part.contains('T');
    name.rsplit_once('_').filter(|(_, last)| is_date(last)).map_or(name, |(task, _)| task)
}

/// The task's metrics in its own order. A list, as for BLEU, only makes sense for the whole corpus.
fn scores(sample: &Fields) -> Result<Vec<(String, f64)>> {
    let listed = sample.list("metrics")?.iter().map(Field::text).collect::<Result<Vec<_>>>()?;
    // Older versions do not list them.
    let is_metric = |it: &&Field| {
        let is_listed = if listed.is_empty() { !it.name.ends_with("_hash") } else { listed.contains(&it.name) };
        is_listed && !NO_SCORES.contains(&&*it.name)
    };
    let value = |it: &Field| Some((it.name.to_string(), it.number().ok().or(it.flag().ok().map(f64::from))?));
    let mut metrics = Vec::from_iter(sample.all.iter().filter(is_metric));
    metrics.sort_by_key(|metric| listed.iter().position(|name| *name == metric.name));
    Ok(metrics.into_iter().filter_map(value).collect())
}

fn read(source: &mut Source) -> Result<Content> {
    let (task, folder) = (task_of(source.context.stem), folder_of(source.context.path));
    let model = folder.file_name().map_or(task.into(), |name| name.to_string_lossy());
    let (mut rows, mut first_filter) = (HashMap::<String, Row>::default(), None);
    source.each_row_in_order(|sample, batch| {
        let case = format!("{task}/{}", sample.require("doc_id")?.whole::<u64>()?);
        let filter = sample.read("filter", Field::text)?.unwrap_or_default();
        let is_first = *first_filter.get_or_insert_with(|| filter.to_string()) == filter;
        // Each further filter writes the same answers again, with its own scores.
        let mut record = match rows.get(&case).filter(|_| !is_first) {
            Some(row) => batch.record(*row),
            None => {
                rows.insert(case.clone(), batch.len() as Row);
                batch.push(sample.line, None)
            }
        };
        record.mode(&model).label("case", &*case).label("task", task);
        for (place, (metric, value)) in scores(sample)?.into_iter().enumerate() {
            let measure = match (is_first, place) {
                (true, 0) => Measure::SCORE,
                (true, _) => named_score(&metric),
                (false, _) => named_score(&format!("{metric}_{filter}")),
            };
            record.measure(&measure, value);
        }
        Ok(())
    })?;
    if source.batch.measure_called(&Measure::SCORE.name).is_none() {
        return Ok(Content::Unusable("its metrics are of the whole corpus, and give no sample a score".to_owned()));
    }
    Ok(Content::Records(Recording {
        run_is: RunIs::Above(1),
        traits: Traits { cases_pair: true, ..Traits::default() },
        reading: "mode from the folder's name, no times, score from the task's first metric".to_owned(),
        ..Recording::default()
    }))
}
