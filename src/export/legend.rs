//! What the writer and the reader agree on: the version, the traits, and which columns are labels and measures.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::study::{Direction, LabelKind, Measure, Traits, Unit};
use crate::verification::Leg;

/// Rises only when a column changes its meaning. Columns may be added within a version.
pub const EXPORT_VERSION: u32 = 1;

type Switch = fn(&mut Traits) -> &mut bool;

/// The words of the column `traits`.
pub const TRAITS: [(&str, Switch); 6] = [
    ("failures_unknown", |traits| &mut traits.assumes_answers),
    ("starts_only_order", |traits| &mut traits.starts_only_order),
    ("starts_are_relative", |traits| &mut traits.starts_are_relative),
    ("modes_run_apart", |traits| &mut traits.modes_run_apart),
    ("one_sitting", |traits| &mut traits.one_sitting),
    ("modes_are_commands", |traits| &mut traits.modes_are_commands),
];

/// What each column of a label or a measure holds. Every row has it, so that any rows can be cut out or joined.
pub type Legend = IndexMap<String, LegendEntry>;

#[derive(Serialize, Deserialize)]
pub struct LegendEntry {
    /// Where the column could not go by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(flatten)]
    pub holds: Holds,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Holds {
    Label {
        #[serde(with = "KindWord")]
        label: LabelKind,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        task: bool,
    },
    Measure {
        unit: Unit,
        better: Direction,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        title: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        batch_mean: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        also: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LabelKind", rename_all = "snake_case")]
enum KindWord {
    Setting,
    Work,
    Detail,
    Unique,
}

impl Holds {
    pub fn of_measure(measure: &Measure) -> Self {
        let Measure { unit, better, is_batch_mean: batch_mean, .. } = *measure;
        Self::Measure { unit, better, title: measure.title.to_string(), batch_mean, also: measure.columns.clone() }
    }
}

/// The measures whose columns every export has.
pub fn fixed_measures() -> [Measure; 6] {
    let [mcp, a2a] = [Leg::Mcp, Leg::A2a].map(Leg::measure);
    [Measure::ELAPSED, mcp, a2a, Measure::INPUT_TOKENS, Measure::OUTPUT_TOKENS, Measure::COST]
}

/// What a row without a legend holds.
pub fn usual_legend() -> Legend {
    let measures = fixed_measures().map(|measure| (measure.name.to_string(), Holds::of_measure(&measure)));
    let all =
        measures.into_iter().chain([("trace_id".to_owned(), Holds::Label { label: LabelKind::Unique, task: false })]);
    all.map(|(column, holds)| (column, LegendEntry { name: None, holds })).collect()
}

/// What a column of the legend is read as.
pub enum Target {
    Label { name: String, kind: LabelKind, is_task: bool },
    Measure(Measure),
}

/// By column.
pub type Targets = Vec<(String, Target)>;

pub fn targets(legend: Legend) -> Targets {
    let targets = legend.into_iter().map(|(column, entry)| {
        let name = entry.name.unwrap_or_else(|| column.clone());
        let target = match entry.holds {
            Holds::Label { label, task } => Target::Label { name, kind: label, is_task: task },
            Holds::Measure { unit, better, title, batch_mean, also } => Target::Measure(Measure {
                title: title.into(),
                is_batch_mean: batch_mean,
                columns: also,
                ..Measure::named(&name, unit, better)
            }),
        };
        (column, target)
    });
    targets.collect()
}
