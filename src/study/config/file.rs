//! The keys of `report.toml`.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::mapping::{DecimalMark, KnownColumn, TraceMapping};
use super::prices::Prices;
use super::recipe::{Recipe, one_or_many};
use super::typed::TypedCommand;
use crate::error::line_at;
use crate::hash::sha256;
use crate::stats::Rule;
use crate::study::words::{ClaimVerdict, TimeUnit};
use crate::{Error, Result};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub title: Option<String>,
    /// Labels every run as simulated, in every output.
    pub simulated: bool,
    pub quantile: Rule,
    /// The largest relative difference at which two quotes agree.
    #[serde(deserialize_with = "tolerance")]
    pub tolerance: Decimal,
    /// The mode that the others are compared with, in a run of more than six.
    pub baseline: Option<Spanned<String>>,
    /// How far identical programs may differ from one sitting to the next, as a share.
    #[serde(deserialize_with = "per_cent")]
    pub between_runs: f64,
    /// Labels that get a table and a verdict for each value.
    #[serde(deserialize_with = "one_or_many")]
    pub by: Vec<String>,
    /// Labels whose mix is part of what is measured.
    #[serde(deserialize_with = "one_or_many")]
    pub pool: Vec<String>,
    /// Conditions that every record must meet.
    #[serde(rename = "where", deserialize_with = "one_or_many")]
    pub filters: Vec<String>,
    pub mode_from: Option<String>,
    pub case_from: Option<String>,
    /// Each is `MEASURE=lower` or `MEASURE=higher`, or the direction alone for the main measure.
    #[serde(deserialize_with = "one_or_many")]
    pub better: Vec<String>,
    /// Paths or globs of the files in a folder that are not to be read.
    #[serde(deserialize_with = "one_or_many")]
    pub skip: Vec<String>,
    // These are as in a recipe, for all tables.
    pub time: Option<String>,
    pub unit: Option<TimeUnit>,
    pub records: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub columns: Vec<String>,
    pub ragged: bool,
    #[serde(deserialize_with = "one_or_many")]
    pub lines: Vec<String>,
    pub stack: Option<String>,
    pub path: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub failed: Vec<String>,
    #[serde(skip)]
    pub typed: TypedCommand,
    /// The files that are to stay unread, each with the reason.
    #[serde(skip)]
    pub broken: BTreeMap<String, String>,
    /// The public name of a mode, a run or another label's value, by its recorded one.
    pub names: BTreeMap<String, Spanned<String>>,
    pub redact: bool,
    /// Hosts, whole names, words of commands and labels that redaction leaves as they are.
    pub keep: Vec<String>,
    #[serde(rename = "run")]
    pub runs: Vec<RunConfig>,
    #[serde(rename = "claim")]
    pub claims: Vec<ClaimConfig>,
    /// Settles whether `1,234` in a CSV file is about one or over a thousand.
    pub decimal_mark: Option<DecimalMark>,
    #[serde(rename = "table")]
    pub tables: Vec<Recipe>,
    pub traces: TraceMapping,
    #[serde(rename = "price")]
    pub prices: Prices,
    /// The file's name and text, for errors that point into it.
    #[serde(skip)]
    file: String,
    #[serde(skip)]
    text: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunConfig {
    /// A path or a glob, relative to the study's folder.
    pub file: Spanned<String>,
    pub name: Option<String>,
    pub environment: Option<String>,
    pub phase: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimConfig {
    pub id: Spanned<String>,
    pub says: Option<String>,
    pub test: Spanned<String>,
    pub expect: Option<ClaimVerdict>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            title: None,
            simulated: false,
            quantile: Rule::default(),
            tolerance: Decimal::new(5, 3),
            baseline: None,
            between_runs: 0.1,
            by: Vec::new(),
            pool: Vec::new(),
            filters: Vec::new(),
            mode_from: None,
            time: None,
            records: None,
            case_from: None,
            better: Vec::new(),
            skip: Vec::new(),
            unit: None,
            columns: Vec::new(),
            ragged: false,
            lines: Vec::new(),
            stack: None,
            path: None,
            failed: Vec::new(),
            typed: TypedCommand::default(),
            broken: BTreeMap::new(),
            names: BTreeMap::new(),
            redact: true,
            keep: Vec::new(),
            runs: Vec::new(),
            claims: Vec::new(),
            decimal_mark: None,
            tables: Vec::new(),
            traces: TraceMapping::default(),
            prices: Prices::default(),
            file: String::new(),
            text: String::new(),
        }
    }
}

impl Config {
    pub fn parse(file: &str, text: String) -> Result<Self> {
        let parsed: Self = toml::from_str(&text).map_err(|cause| Error {
            advice: Vec::new(),
            file: Some(file.to_owned()),
            line: cause.span().map(|span| line_at(text.as_bytes(), span.start)),
            message: with_nearest_key(cause.message()),
        })?;
        let config = Self { file: file.to_owned(), text, ..parsed };
        config.validate()?;
        Ok(config)
    }

    /// A recipe, with the options that are for all tables in the place of its own.
    pub fn over(&self, recipe: Option<&Recipe>) -> Recipe {
        let own = recipe.cloned().unwrap_or_default();
        let either = |general: &Vec<String>, own: Vec<String>| if general.is_empty() { own } else { general.clone() };
        Recipe {
            time: self.time.clone().or(own.time),
            unit: self.unit.or(own.unit),
            records: self.records.clone().or(own.records),
            stack: self.stack.clone().or(own.stack),
            path: self.path.clone().or(own.path),
            lines: either(&self.lines, own.lines),
            header: either(&self.columns, own.header),
            ragged: self.ragged || own.ragged,
            failed: either(&self.failed, own.failed),
            ..own
        }
    }

    /// Whether an option needs a label of this name.
    pub fn names_label(&self, name: &str) -> bool {
        let mut asked = self.by.iter().chain(&self.pool).chain(&self.mode_from).chain(&self.case_from);
        asked.any(|asked| asked.trim().eq_ignore_ascii_case(name))
    }

    /// Whether a filter keeps only the rows that have a value in this column.
    pub fn leaves_out_blank(&self, name: &str) -> bool {
        self.filters.contains(&format!("{name}!="))
    }

    pub fn maps_mode_to(&self, name: &str) -> bool {
        self.tables
            .iter()
            .filter_map(|recipe| recipe.columns.get(&KnownColumn::Mode))
            .any(|own| own.get_ref().eq_ignore_ascii_case(name))
    }

    /// Points an error at the line of this value.
    pub fn locate<T>(&self, value: &Spanned<T>, error: Error) -> Error {
        error.at_line(self.line_of(value)).in_file(&self.file)
    }

    pub fn line_of<T>(&self, value: &Spanned<T>) -> u32 {
        line_at(self.text.as_bytes(), value.span().start)
    }

    /// The path that the configuration was read from, as the user would type it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Of its text without any byte order mark. `None` for the defaults.
    pub fn sha256(&self) -> Option<String> {
        (!self.file.is_empty()).then(|| sha256(self.text.as_bytes()))
    }

    fn validate(&self) -> Result<()> {
        for (index, claim) in self.claims.iter().enumerate() {
            if self.claims[..index].iter().any(|earlier| earlier.id == claim.id) {
                let error = Error::new(format!("two claims have the id `{}`", claim.id.get_ref()));
                return Err(self.locate(&claim.id, error));
            }
        }
        self.prices.validate().map_err(|(value, error)| self.locate(value, error))
    }
}

/// Serde lists every key that it expected; the nearest is the one to read first.
fn with_nearest_key(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            let known: Vec<&str> = quoted.collect();
            format!("{} (the keys here: {})", Error::unknown("key", key, known.iter().copied()), known.join(", "))
        }
        _ => message.to_owned(),
    }
}

/// `5%` as 0.05. A bare number could be a share or a per cent, so the sign is required.
pub fn share_of(text: &str) -> Result<f64> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let share = percent.filter(|percent| (0.0..=1000.0).contains(percent)).map(|percent| percent / 100.0);
    share.ok_or_else(|| Error::new("write a per cent from 0% to 1000%, such as 5%"))
}

fn per_cent<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<f64, D::Error> {
    share_of(toml::Value::deserialize(value)?.as_str().unwrap_or_default())
        .map_err(|error| de::Error::custom(format!("{error}, in quotes")))
}

fn tolerance<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<Decimal, D::Error> {
    Some(<Decimal as Deserialize>::deserialize(value)?)
        .filter(|fraction| (Decimal::ZERO..Decimal::ONE).contains(fraction))
        .ok_or_else(|| de::Error::custom("`tolerance` is a fraction from 0 up to 1: write 0.005 for 0.5%"))
}

#[cfg(test)]
mod tests {
    use super::Config;

    #[test]
    fn a_tolerance_that_is_no_fraction_is_refused_at_its_line() {
        for value in ["-0.1", "1", "5.0"] {
            let error = Config::parse("report.toml", format!("title = 'x'\n'tolerance' = {value}")).unwrap_err();
            assert!(error.to_string().starts_with("report.toml:2: `tolerance` is a fraction"), "{error}");
        }
    }
}
