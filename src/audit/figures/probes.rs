//! The ways to get a number from some records.

use indexmap::IndexSet;

use super::customs::Custom;
use crate::analysis::Statistic;
use crate::audit::digits::Scale;
use crate::claims::syntax::FigurePart;
use crate::claims::term::Definition;
use crate::claims::unit::{Dimension, UnitKind};
use crate::claims::variants::variants;
use crate::study::{Class, MeasureId, Study, Unit};

const MOST_MEASURES: usize = 48;

#[derive(Debug, Clone, Copy)]
pub struct Probe {
    pub definition: Definition,
    pub part: Option<FigurePart>,
    pub custom: Option<Custom>,
    pub dimension: Dimension,
    /// No value of its measure is above 1.
    pub is_fraction: bool,
}

impl Probe {
    pub fn measure(self) -> Option<MeasureId> {
        self.definition.statistic.is_of_measure().then_some(self.definition.measure)
    }

    /// A measure from 0 to 1 was not recorded in per cent.
    pub fn may_be_in(self, scale: &Scale) -> bool {
        let is_as_recorded = scale.unit.kind == UnitKind::Percent && scale.size == 1.0;
        self.dimension == scale.dimension
            && !(self.is_fraction && is_as_recorded && self.dimension == Dimension::Number)
    }

    /// Whether it is what its statistic's name says, and no count or error that is worked out from that.
    pub fn is_as_named(self) -> bool {
        self.part.is_none() && self.custom.is_none_or(Custom::keeps_meaning)
    }
}

/// The usual ones and those that the article has `named`: measure by measure, and the plainest first.
pub fn probes(
    study: &Study,
    named: &IndexSet<Statistic>,
    spoken_of: &IndexSet<MeasureId>,
    has_retries: bool,
) -> Vec<Probe> {
    let tails = ["p95", "p99", "p90"].iter().filter_map(|name| Statistic::named(name)).chain(named.iter().copied());
    let usual =
        [Statistic::P50, Statistic::Mean, Statistic::Min, Statistic::Max, Statistic::Deviation, Statistic::Total];
    let statistics: IndexSet<Statistic> = usual.into_iter().chain(tails).collect();
    let mut measures = Vec::from_iter(study.measures());
    measures.sort_by_key(|(id, _)| (*id != study.main_measure(), !spoken_of.contains(id)));
    let plain = |statistic| Definition::plain(study, statistic);
    let rates = [Statistic::Success, Statistic::Failed, Statistic::Answered, Statistic::Agreement].map(plain);
    let mut wanted = Vec::from(rates.map(|rate| (rate, None)));
    wanted.push((plain(Statistic::Throughput), None));
    wanted.extend([Statistic::Success, Statistic::Agreement].map(|it| (plain(it), Some(FigurePart::N))));
    wanted.extend(rates.map(|rate| (rate, Some(FigurePart::K))));
    for (measure, about) in measures.into_iter().take(MOST_MEASURES) {
        let suits_flags =
            |it: Statistic| it.is_pass() || matches!(it, Statistic::Mean | Statistic::Total | Statistic::Deviation);
        let suitable = statistics
            .iter()
            .filter(|it| it.check(study, measure).is_ok() && (about.unit != Unit::Flag || suits_flags(**it)));
        wanted.extend(suitable.map(|statistic| (Definition { measure, ..plain(*statistic) }, None)));
    }
    let has_runs = study.runs.len() > 1 || has_retries;
    let has_classes = study.runs.iter().flat_map(|run| &run.modes).any(|it| it.has_classes());
    let (mut probes, mut fractions) = (Vec::new(), foldhash::HashMap::default());
    for (definition, part) in wanted {
        let own = part.map_or(definition.dimension(study), |_| Dimension::Count);
        let measure = definition.measure;
        let is_fraction = *fractions
            .entry(measure)
            .or_insert_with(|| study.rows().all(|row| study.table.value(measure, row).is_none_or(|it| it <= 1.0)));
        // Without classes, all the answered records are the normal ones.
        for definition in variants(study, definition)
            .into_iter()
            .filter(|it| has_classes || !it.answered_only || it.class == Class::Normal)
        {
            let customs = [None].into_iter().chain(Custom::of(definition, has_runs).into_iter().map(Some));
            let dimension = |custom: Option<Custom>| custom.and_then(Custom::dimension).unwrap_or(own);
            probes.extend(customs.map(|custom| Probe {
                definition,
                part,
                custom,
                dimension: dimension(custom),
                is_fraction,
            }));
        }
    }
    probes
}
