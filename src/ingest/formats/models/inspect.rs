//! Inspect's logs: a header that names the task and the model, and a sample for each case and epoch.

use foldhash::HashMap;

use super::inspect_logs::{Attempt, Logs, Subject};
use super::replies::named_score;
use crate::Result;
use crate::ingest::fields::{Field, Fields, message};
use crate::ingest::formats::labels::users_label;
use crate::ingest::reader::{Content, Endings, Format, Recording, RunIs, Source};
use crate::ingest::usage::{Bill, ModelCall, report_replayed};
use crate::study::{
    Batch, Config, Direction, LabelKind, Measure, MeasureId, NewRecord, Row, Status, TimeUnit, Tokens, Traits, Unit,
};

pub const FORMAT: Format = Format {
    name: "Inspect",
    recognises: |head, _| head.has_keys(&["version", "status", "eval"]),
    read: |source| {
        let (config, mut log) = (source.context.config, None);
        source.each_row_in_order(|document, batch| {
            let log = log.insert(InspectLog::new(document)?);
            (document.list("samples")?.iter()).try_for_each(|sample| log.add(&sample.object()?, config, batch))
        })?;
        Ok(log.map_or(Content::Nothing, |log| log.finish(source)))
    },
};

const WORKING: Measure = Measure::new("working_ms", "working time", Unit::Time, Direction::Lower);

/// What else may differ between two logs of one model, as keys of the header's `eval`.
const SETTINGS: [&str; 2] = ["task_args", "model_generate_config"];

pub struct InspectLog {
    subject: Subject,
    is_finished: bool,
    /// How many samples the header says that there are.
    stated_samples: Option<usize>,
    labels: Vec<(String, String)>,
    /// The scorer whose verdict is the `score`.
    headline: Option<String>,
    /// How Inspect's own figures sum up the epochs of a sample, unless by their mean.
    reducer: Option<String>,
    /// One for each record.
    samples: Vec<(Attempt, Ending)>,
    replayed: usize,
    bill: Bill,
}

/// What is not in a record's status.
struct Ending {
    limit: Option<String>,
    is_invalid: bool,
    /// The errors after which Inspect ran the sample again at once.
    retries: usize,
}

impl InspectLog {
    pub fn new(header: &Fields) -> Result<Self> {
        let eval = header.require("eval")?.object()?;
        let text = |field: &Field| Ok(field.text()?.into_owned());
        let mut labels = Vec::from_iter(eval.read("solver", text)?.map(|solver| ("solver".to_owned(), solver)));
        for settings in SETTINGS.iter().filter_map(|key| eval.get(key)) {
            let settings = settings.object()?.all;
            labels.extend(settings.iter().filter_map(|it| Some((users_label("arg", &it.name).into(), text(it).ok()?))));
        }
        let first_scorer = eval.list("scorers")?.first().and_then(|scorer| scorer.object().ok()?.at(&["name"]));
        let headline = header.at(&["results", "headline", "scorer"]).or(first_scorer);
        let is_finished = header.read("status", text)?.as_deref() == Some("success");
        let reducer = eval.at(&["config", "epochs_reducer"]).and_then(|all| text(all.list().ok()?.first()?).ok());
        Ok(Self {
            subject: Subject::of(&eval, is_finished)?,
            is_finished,
            reducer: reducer.filter(|reducer| reducer != "mean"),
            samples: Vec::new(),
            stated_samples: header.at(&["results", "total_samples"]).as_ref().map(Field::whole).transpose()?,
            labels,
            headline: headline.as_ref().map(text).transpose()?,
            replayed: 0,
            bill: Bill::default(),
        })
    }

    pub fn add(&mut self, sample: &Fields, config: &Config, batch: &mut Batch) -> Result<()> {
        let failure = sample.get("error").map(|_| cause_of_error(sample));
        let limit = sample.get("limit").map(|_| sample.at(&["limit", "type"]).and_then(|it| it.text().ok()));
        let ending = Ending {
            limit: limit.filter(|_| failure.is_none()).map(|kind| kind.unwrap_or("sample's".into()).into_owned()),
            is_invalid: sample.get("invalidation").is_some(),
            retries: sample.list("error_retries")?.len(),
        };
        let (id, epoch) = (sample.require("id")?.text()?, sample.read("epoch", Field::text)?);
        let (Subject { model, task, .. }, mut record) = (&self.subject, batch.push(sample.line, failure.as_deref()));
        // Tasks number their samples alike, so the id alone would pair unlike work.
        record.label("case", &*format!("{task}/{id}"));
        record.label("task", &**task).label_of_kind("model", LabelKind::Detail, &**model);
        record.label_of_kind("epoch", LabelKind::Detail, epoch.as_deref());
        self.samples.push(((id.into_owned(), epoch.map(|epoch| epoch.into_owned())), ending));
        for (name, value) in &self.labels {
            record.label(name, value.as_str());
        }
        for fact in sample.read("metadata", Field::object)?.iter().flat_map(|metadata| &metadata.all) {
            let is_ours = matches!(&*fact.name, "task" | "model" | "epoch");
            let value = fact.text().ok().filter(|_| !is_ours);
            record.label_of_kind(&users_label("metadata", &fact.name), LabelKind::Detail, value.as_deref());
        }
        record.started(sample.read("started_at", Field::instant_ns)?);
        self.add_scores(sample, &mut record)?;
        if is_replayed(sample)? {
            self.replayed += 1;
            return Ok(());
        }
        let seconds = |time: &Field| time.time_ms(TimeUnit::Seconds);
        record.elapsed_ms(sample.read("total_time", seconds)?).measure(&WORKING, sample.read("working_time", seconds)?);
        // Other models that a sample used are its graders.
        let usages = sample.read("model_usage", Field::object)?.map(|usages| usages.all).unwrap_or_default();
        let Some(usage) = usages.iter().find(|usage| usage.name == self.subject.model) else { return Ok(()) };
        let (usage, name) = (usage.object()?, self.subject.short_name().to_owned());
        let (tokens, cost_usd) = (tokens_of(&usage)?, usage.read("total_cost", Field::decimal)?);
        let call = ModelCall { tokens, cost_usd, models: vec![&self.subject.model, &name] };
        self.bill.charge(&[call], &name, config, &mut record)
    }

    fn add_scores(&mut self, sample: &Fields, record: &mut NewRecord) -> Result<()> {
        for score in sample.read("scores", Field::object)?.iter().flat_map(|scores| &scores.all) {
            let Some(value) = score.object()?.at(&["value"]) else { continue };
            if value.is_object() {
                for part in value.object()?.all {
                    record.measure(&named_score(&format!("{}_{}", score.name, part.name)), number_of(&part));
                }
            } else if *self.headline.get_or_insert_with(|| score.name.to_string()) == score.name {
                record.measure(&Measure::SCORE, number_of(&value));
            } else {
                record.measure(&named_score(&score.name), number_of(&value));
            }
        }
        Ok(())
    }

    pub fn finish(self, source: &mut Source) -> Content {
        if source.batch.is_empty() {
            let advice = "run it without `--no-log-samples` to record them";
            return Content::Unusable(format!("it is an Inspect log without samples; {advice}"));
        }
        Content::later(|_, shared| {
            let attempts = Vec::from_iter(self.samples.iter().map(|(attempt, _)| attempt.clone()));
            shared.get::<Logs>().add(&self.subject, &attempts);
            Ok(Content::later(|source, shared| Ok(self.among(shared.get(), source))))
        })
    }

    /// Leaves out what was retried or invalidated, and fails what a limit cut off.
    fn settle_endings(&self, logs: &Logs, batch: &mut Batch) -> Endings {
        // A retry may also add its attempt to the same log.
        let last: HashMap<&Attempt, Row> = self.samples.iter().map(|(attempt, _)| attempt).zip(0..).collect();
        let (mut endings, mut gone) = (Endings::default(), Vec::new());
        for (row, (attempt, ending)) in (0..).zip(&self.samples) {
            if last[attempt] != row || logs.is_superseded(&self.subject, attempt) {
                endings.superseded += 1;
                gone.push(row);
            } else if ending.is_invalid {
                endings.invalidated += 1;
                gone.push(row);
            } else {
                endings.superseded += ending.retries;
                if let Some(limit) = &ending.limit {
                    let failure = batch.text(&endings.cut_off_by(limit));
                    batch.set_status(row, Status::failed(failure));
                }
            }
        }
        batch.remove(&gone);
        endings
    }

    fn among(self, logs: &Logs, source: &mut Source) -> Content {
        let endings = self.settle_endings(logs, source.batch);
        if source.batch.is_empty() {
            let why = if endings.invalidated > 0 { "are marked as invalid" } else { "are in the log of a later retry" };
            return Content::Unusable(format!("all its samples {why}"));
        }
        endings.report(source);
        let held = source.batch.len() + endings.invalidated;
        if !self.is_finished {
            let sentence = "Inspect did not finish this evaluation, so some of its samples may be missing.";
            source.finding("unfinished_run", 0, sentence.to_owned());
        } else if let Some(stated) = self.stated_samples.filter(|stated| *stated > held) {
            source.finding("unfinished_run", 0, format!("The log holds {held} of the evaluation's {stated} samples."));
        }
        if let Some(reducer) = &self.reducer {
            let sentence = format!(
                "Inspect's own figures sum up the tries at a case by `{reducer}`. A mean score here is of all tries."
            );
            source.finding("other_reducer", 0, sentence);
        }
        report_replayed(self.replayed, "Inspect", "without `cache`", source);
        self.bill.report(source);
        let (rows, mode) = (0..source.batch.len() as Row, logs.mode(&self.subject));
        rows.clone().for_each(|row| _ = source.batch.record(row).mode(&mode));
        let is_timed = rows.into_iter().any(|row| source.batch.value(MeasureId::ELAPSED, row).is_some());
        let time = if is_timed { "time from `total_time` (s)" } else { "no times" };
        Content::Records(Recording {
            run_is: RunIs::Folder,
            traits: Traits { cases_pair: true, time_unit: TimeUnit::Seconds, ..Traits::default() },
            reading: format!("mode from `model`, {time}, failure from `error` or `limit`"),
            ..Recording::default()
        })
    }
}

/// The message of a model's error begins with the whole request, and the traceback ends in the cause.
fn cause_of_error(sample: &Fields) -> String {
    let said = ["traceback", "message"].iter().filter_map(|key| sample.at(&["error", key])?.text().ok());
    let mut causes =
        said.filter_map(|it| Some(it.lines().rfind(|line| line.contains(char::is_alphabetic))?.to_owned()));
    message([causes.next()])
}

/// Inspect's own rule: correct, partly correct, incorrect and no answer, then flags and numbers.
fn number_of(value: &Field) -> Option<f64> {
    match &*value.text().ok()? {
        "C" => Some(1.0),
        "P" => Some(0.5),
        "I" | "N" => Some(0.0),
        _ => value.number().ok().or_else(|| value.flag().ok().map(f64::from)),
    }
}

/// `input_tokens` leaves out what a cache held, except in early versions, where it makes up the total.
fn tokens_of(usage: &Fields) -> Result<Tokens> {
    let count = |name| usage.read(name, Field::whole::<u32>).map(|count| count.map(u64::from));
    let (input, output, cached_input) =
        (count("input_tokens")?, count("output_tokens")?, count("input_tokens_cache_read")?);
    let is_whole = input.zip(output).map(|(input, output)| input + output) == count("total_tokens")?;
    let cached = if is_whole { 0 } else { cached_input.unwrap_or(0) + count("input_tokens_cache_write")?.unwrap_or(0) };
    Ok(Tokens { input: input.map(|input| input + cached), cached_input, output })
}

/// Whether Inspect's own cache stood in for the model in any call.
fn is_replayed(sample: &Fields) -> Result<bool> {
    for event in sample.list("events")? {
        if event.object()?.get("cache").is_some_and(|cache| cache.text().is_ok_and(|cache| cache == "read")) {
            return Ok(true);
        }
    }
    Ok(false)
}
