//! The work that every mode is given: its cases, the values of its parameters, and how much runs at once.

use std::str::FromStr;

use indexmap::IndexSet;

use super::cases::{CASE, Case};
use super::measurement::Measurement;
use super::script::{Placeholder, is_identifier};
use crate::{Error, Result};

/// Each takes a turn in every round, so more would never finish one.
const MOST_SETTINGS: usize = 10_000;

/// Names, each with its value.
pub(super) type Values<'v> = Vec<(&'v str, &'v str)>;

#[derive(Debug, Default)]
pub struct Work {
    /// Empty where the commands take none.
    pub cases: Vec<Case>,
    pub params: Vec<Param>,
    /// Empty unless it was asked for.
    pub concurrency: Vec<u16>,
}

/// `threads=1,2,4`.
#[derive(Debug, Clone)]
pub struct Param {
    name: String,
    values: IndexSet<String>,
}

impl FromStr for Param {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, values) = text.split_once('=').map(|(name, values)| (name.trim(), values)).unwrap_or_default();
        let values = IndexSet::from_iter(values.split(',').map(|value| value.trim().to_owned()));
        if !is_identifier(&name.replace('-', "_")) || values.contains("") {
            return Err(Error::new("write a name of letters and digits, and its values, as in threads=1,2,4"));
        }
        if Measurement::is_own_key(name) {
            return Err(Error::new(format!("the records have a `{name}` of their own; choose another name")));
        }
        Ok(Self { name: name.to_owned(), values })
    }
}

impl Work {
    pub fn new(cases: Vec<Case>, params: Vec<Param>, concurrency: &[u16]) -> Result<Self> {
        let work =
            Self { cases, params, concurrency: IndexSet::<u16>::from_iter(concurrency.to_vec()).into_iter().collect() };
        let mut names = work.fields();
        if let Some(Param { name, .. }) = work.params.iter().find(|param| !names.insert(&param.name)) {
            return Err(Error::new(format!("{{{name}}} has two meanings; give that --param another name")));
        }
        if work.params.iter().fold(1, |count: usize, it| count.saturating_mul(it.values.len())) > MOST_SETTINGS {
            return Err(Error::new(format!("the values of --param have more than {MOST_SETTINGS} combinations")));
        }
        Ok(work)
    }

    /// The names that a case fills.
    pub(super) fn fields(&self) -> IndexSet<&str> {
        [CASE].into_iter().chain(self.cases.iter().flat_map(Case::values).map(|(name, _)| name)).collect()
    }

    pub(super) fn param_names(&self) -> impl Iterator<Item = &str> {
        self.params.iter().map(|param| &*param.name)
    }

    pub(super) fn placeholders(&self) -> Vec<Placeholder> {
        let is_number = |value: &str| value.parse::<i64>().is_ok();
        let of_case = |name: &str| self.cases.iter().all(|case| case.value(name).is_some_and(is_number));
        let of_params = self.params.iter().map(|it| (&*it.name, it.values.iter().all(|value| is_number(value))));
        let mut taken = IndexSet::new();
        let placeholder = |(place, (name, is_number)): (usize, (&str, bool))| {
            let plain = format!("REPORT_{}", name.replace(['-', ' ', '.'], "_").to_ascii_uppercase());
            let is_free = is_identifier(&plain) && taken.insert(plain.clone());
            let variable = if is_free { plain } else { format!("REPORT_field_{place}") };
            Placeholder { name: name.to_owned(), variable, is_number }
        };
        self.fields()
            .into_iter()
            .map(|name| (name, of_case(name)))
            .chain(of_params)
            .enumerate()
            .map(placeholder)
            .collect()
    }

    /// Every combination of the values of those parameters that are wanted.
    pub(super) fn settings(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Values<'_>> {
        let mut settings = vec![Values::new()];
        for Param { name, values } in self.params.iter().filter(|param| is_wanted(&param.name)) {
            let extended = settings.iter().flat_map(|known| values.iter().map(move |value| (known, value)));
            settings = extended.map(|(known, value)| [&known[..], &[(&**name, &**value)]].concat()).collect();
        }
        settings
    }
}
