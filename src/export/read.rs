//! Reads exported records back. Every later release must read every version.

use std::borrow::Cow;

use super::guard::unguard_cell;
use super::legend::{EXPORT_VERSION, TRAITS, Target, Targets, targets, usual_legend};
use crate::ingest::fields::{Cells, Field, Value, letters};
use crate::ingest::reader::{Content, Format, Recording, RowRules, Shape, Source};
use crate::study::{Batch, Config, Measure, NewRecord, Row, Status, TimeUnit, Tokens, Traits};
use crate::verification::{Amounts, CallOutcome, FORMATS, LegFailure, VERIFIED, class_of_record};
use crate::{Error, Result};

const FORMAT: Format =
    Format { name: "exported records", recognises: |head, _| head.has_column("export_version"), read };

/// The formats that `ingest` does not know of, in the order in which they are tried.
pub fn formats() -> Vec<&'static Format> {
    [&[&FORMAT], FORMATS].concat()
}

/// Reads rows into one batch.
struct Reader<'c> {
    config: &'c Config,
    is_guarded: bool,
    /// By the letters of each column's name, whose case and punctuation a spreadsheet may change.
    places: foldhash::HashMap<Vec<u8>, usize>,
    /// How many columns have been seen. In JSON, a later row may add some.
    width: usize,
    /// The last row's legend as it was written, and what it says.
    legend: Option<(Option<String>, Targets)>,
}

struct ExportedRow<'r, 'a> {
    reader: &'r Reader<'r>,
    cells: &'r Cells<'a>,
}

fn read(source: &mut Source) -> Result<Content> {
    let (config, is_guarded) = (source.context.config, matches!(source.head.shape(), Shape::Delimited(_)));
    source.each_cells(RowRules::PLAIN, || {
        let mut reader = Reader { config, is_guarded, places: Default::default(), width: 0, legend: None };
        move |cells: &Cells, batch: &mut Batch| reader.read(cells, batch)
    })?;
    Ok(Content::Records(Recording {
        is_export: true,
        reading: "as they were exported".to_owned(),
        ..Recording::default()
    }))
}

impl Reader<'_> {
    fn read(&mut self, cells: &Cells, batch: &mut Batch) -> Result<()> {
        let added = cells.names.iter().enumerate().skip(self.width);
        self.places.extend(added.map(|(place, name)| (letters(name).collect(), place)));
        self.width = cells.names.len();
        let row = ExportedRow { reader: self, cells };
        let version = row.require("export_version")?;
        if !(1..=EXPORT_VERSION).contains(&version.whole()?) {
            return Err(version.refuse(&format!("at most {EXPORT_VERSION}: a newer release of report wrote this")));
        }
        let legend = row.get("legend");
        let written = legend.as_ref().map(Field::written);
        if self.legend.as_ref().is_none_or(|(last, _)| last.as_deref() != written.as_deref()) {
            let parse =
                |field: &Field| serde_json::from_str(&field.written()).map_err(|_| field.refuse("as it was exported"));
            let targets = targets(legend.as_ref().map_or_else(|| Ok(usual_legend()), parse)?);
            // The measures keep their order, whichever the first record holds.
            for (_, target) in targets.iter().filter(|_| legend.is_some()) {
                match target {
                    Target::Label { name, kind, is_task } => {
                        batch.label_id(name, *kind);
                        batch.tasks.extend(is_task.then(|| name.clone()));
                    }
                    Target::Measure(measure) => drop(batch.measure_id(measure)),
                }
            }
            self.legend = Some((written.map(Cow::into_owned), targets));
        }
        ExportedRow { reader: self, cells }.push(batch)
    }
}

impl<'a> ExportedRow<'_, 'a> {
    fn get(&self, name: &str) -> Option<Field<'a>> {
        let field = self.cells.get(*self.reader.places.get(&Vec::from_iter(letters(name)))?)?;
        match field.value {
            // Text that starts with a space is guarded, so this is padding.
            Value::Cell(text, notation) if self.reader.is_guarded => {
                let text = Some(text.trim_start()).filter(|text| !text.is_empty())?;
                Some(Field { value: Value::Cell(text, notation), ..field })
            }
            _ => Some(field),
        }
    }

    fn require(&self, name: &str) -> Result<Field<'a>> {
        self.get(name).ok_or_else(|| Error::new(format!("`{name}` is missing")).at_line(self.cells.line))
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).as_ref().map(read).transpose()
    }

    fn list<T>(&self, name: &str, read: impl Fn(&Field<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.read(name, Field::list)?.iter().flatten().map(read).collect()
    }

    fn unguarded(&self, field: &Field<'a>) -> Result<Cow<'a, str>> {
        let text = field.text()?;
        if self.reader.is_guarded {
            unguard_cell(text).map_err(|_| field.refuse("text with JSON escapes"))
        } else {
            Ok(text)
        }
    }

    fn text(&self, name: &str) -> Result<Option<Cow<'a, str>>> {
        self.read(name, |field| self.unguarded(field))
    }

    fn push(&self, batch: &mut Batch) -> Result<()> {
        let mode = self.unguarded(&self.require("mode")?)?;
        // An export without a legend knew only coordinators, and took the mode's name at its word.
        let must_compare =
            self.read("must_compare", Field::flag)?.or(self.get("legend").is_none().then(|| mode == VERIFIED));
        let outcome = self.outcome(must_compare.unwrap_or(false))?;
        let status = match must_compare {
            Some(_) => outcome.status(batch),
            None => Status { succeeded: self.require("success")?.flag()?, ..outcome.plain_status(batch) },
        };
        batch.describe_from(batch.len() as Row, self.traits()?);
        let mut record = outcome.push_as(status, self.cells.line, &mode, batch);
        for name in ["run", "environment", "phase", "case"] {
            record.label(name, self.text(name)?.as_deref());
        }
        record.started(self.read("started_at", Field::instant_ns)?);
        Amounts::store(&self.amounts()?, &mut record);
        self.add_labels_and_measures(&mut record)?;
        self.add_price(&mut record, &mode)
    }

    fn add_labels_and_measures(&self, record: &mut NewRecord) -> Result<()> {
        for (column, target) in self.reader.legend.iter().flat_map(|(_, targets)| targets) {
            let Some(field) = self.get(column) else { continue };
            match target {
                Target::Label { name, kind, .. } => record.label_of_kind(name, *kind, &*self.unguarded(&field)?),
                Target::Measure(it) if it.name == Measure::ELAPSED.name => {
                    record.elapsed_ms(field.time_ms(TimeUnit::Milliseconds)?)
                }
                Target::Measure(it) if it.name == Measure::COST.name => record.amount(it, field.decimal()?),
                Target::Measure(it) => record.measure(it, field.number()?),
            };
        }
        Ok(())
    }

    /// Tokens that were exported without a cost may have a price by now.
    fn add_price(&self, record: &mut NewRecord, mode: &str) -> Result<()> {
        if self.get("cost_usd").is_none() {
            let [input, cached_input, output] =
                ["input_tokens", "cached_input_tokens", "output_tokens"].map(|name| self.get(name)?.whole().ok());
            let (tokens, model) = (Tokens { input, cached_input, output }, self.text("model")?);
            let cost = self.reader.config.prices.cost_of(tokens, mode, model.as_deref().as_slice())?;
            record.amount(&Measure::COST, cost);
        }
        Ok(())
    }

    fn outcome(&self, must_compare: bool) -> Result<CallOutcome> {
        let count = |name| self.require(name)?.whole::<u32>();
        let (agreed, disagreed) = (count("agreed")?, count("disagreed")?);
        if agreed.checked_add(disagreed).is_none() {
            return Err(self.require("agreed")?.refuse("a count of quotes"));
        }
        Ok(CallOutcome {
            must_compare,
            class: class_of_record(&self.require("class")?)?,
            expected: self.require("expected_behavior")?.word()?,
            fault: self.text("fault")?.map(Cow::into_owned),
            results: count("results")?,
            rejected: self.require("rejected")?.flag()?,
            failures: self.list("failures", failure)?,
            warnings: self.list("warnings", |warning| Ok(warning.text()?.into_owned()))?,
            agreed,
            disagreed,
            misjudged: count("misjudged")?,
            unflagged: count("unflagged")?,
            recorded_success: self.read("recorded_success", Field::flag)?,
            backing: self.require("backing")?.word()?,
            endpoint: self.text("endpoint")?.map(Cow::into_owned),
        })
    }

    fn traits(&self) -> Result<Traits> {
        let flag = |name| Ok::<_, Error>(self.read(name, Field::flag)? == Some(true));
        let mut traits = Traits {
            cases_pair: self.require("pairable")?.flag()?,
            time_unit: self.require("time_unit")?.word()?,
            simulated: flag("simulated")?,
            classed_by_category: flag("classed_by_category")?,
            sitting: self.read("sitting", Field::whole)?.unwrap_or(0),
            ..Traits::default()
        };
        // A later release may know more words.
        let words = self.list("traits", Field::text)?;
        TRAITS.iter().for_each(|(word, switch)| *switch(&mut traits) = words.iter().any(|it| it == word));
        Ok(traits)
    }

    /// The counts were judged at the export's tolerance, and must not be shown under one that contradicts them.
    fn amounts(&self) -> Result<Vec<Amounts>> {
        let amounts = self.list("amounts", |entry| {
            let entry = entry.object()?;
            Ok(Amounts {
                primary: entry.require("primary")?.decimal()?,
                verifier: entry.require("verifier")?.decimal()?,
            })
        })?;
        let now = self.reader.config.tolerance;
        match self.read("tolerance", Field::decimal)? {
            Some(then) if amounts.iter().any(|quote| quote.agree_within(then) != quote.agree_within(now)) => {
                Err(Error::new(format!(
                    "these quotes were judged at a tolerance of {then}, not {now}: write `tolerance = {then}` at the top \
                     of report.toml, or export them again"
                )))
            }
            _ => Ok(amounts),
        }
    }
}

fn failure(entry: &Field) -> Result<LegFailure> {
    let entry = entry.object()?;
    let leg = entry.read("leg", Field::text)?.map(Cow::into_owned);
    Ok(LegFailure { leg, message: entry.require("message")?.text()?.into_owned() })
}
