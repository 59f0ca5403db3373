//! Each leg's own time, and what the coordinator adds to the slower one.

use crate::stats::{Estimate, Percentile, quantiles};
use crate::study::{Class, Detail, Leg, ModeRecords, Run, Study};

/// Medians over the normal records with a full answer.
#[derive(Debug, Clone)]
pub struct LegTimes {
    pub mode: String,
    pub records: usize,
    pub mcp: Option<Estimate>,
    pub a2a: Option<Estimate>,
    /// The record's time less that of its slower leg.
    pub overhead: Option<Estimate>,
}

pub(super) fn leg_times(study: &Study, run: &Run) -> Vec<LegTimes> {
    run.modes.iter().filter(|_| study.table.has_details()).filter_map(|records| of_mode(study, records)).collect()
}

fn of_mode(study: &Study, records: &ModeRecords) -> Option<LegTimes> {
    let table = &study.table;
    let answered = records.rows(Class::Normal).iter().filter(|row| table.outcome(**row).is_full_answer());
    let timed: Vec<(&Detail, Option<f64>)> = answered
        .filter_map(|row| Some((table.detail(*row)?, table.elapsed_ms(*row))))
        .filter(|(detail, _)| detail.mcp_ms.or(detail.a2a_ms).is_some())
        .collect();
    let median = |time: &dyn Fn(&Detail, Option<f64>) -> Option<f64>| {
        let times: Vec<f64> = timed.iter().filter_map(|(detail, elapsed)| time(detail, *elapsed)).collect();
        quantiles(&times, [Percentile::P50], study.config.quantile).map(|[median]| median.estimate)
    };
    // Without the time of a leg that the mode used, the slower one is not known.
    let slower_leg = |detail: &Detail| {
        let time = |leg, time: Option<f64>| if records.mode.kind.uses(leg) { time } else { Some(0.0) };
        Some(time(Leg::Mcp, detail.mcp_ms)?.max(time(Leg::A2a, detail.a2a_ms)?))
    };
    (!timed.is_empty()).then(|| LegTimes {
        mode: study.shown(records.mode.name).to_owned(),
        records: timed.len(),
        mcp: median(&|detail, _| detail.mcp_ms),
        a2a: median(&|detail, _| detail.a2a_ms),
        overhead: median(&|detail, elapsed| Some((elapsed? - slower_leg(detail)?).max(0.0))),
    })
}
