//! Findings about what the times are times of.

use super::Subject::{Comparison as Compared, NormalLatency, RecordedP50, RecordedP95};
use super::{Audit, Code, Evidence, Finding, Subject};
use crate::analysis::{Comparison, Selection};
use crate::phrase::{count, counted, duration, list, of};
use crate::stats::{MIN_RECORDS, Percentile, Quantile, Rule, nearest_ranks};
use crate::study::{Backing, Class, Environment, ModeRecords, Outcome, Row, is_this_machine};

const EVERY_TIME: &[Subject] = &[NormalLatency, RecordedP50, RecordedP95, Compared];
const AS_RECORDED: &[Subject] = &[RecordedP50, RecordedP95];

fn is_fixture(outcome: &Outcome) -> bool {
    outcome.backing == Backing::Fixture
}

impl Audit<'_> {
    pub(super) fn timing(&self) -> Vec<Finding> {
        let single = [
            self.fixture_in_hosted_run(),
            self.fixtures_only(),
            self.fixtures_among_live(),
            self.loopback_endpoint(),
            self.fixed_order(),
            self.serial_dependence(),
            self.smoke_only(),
            self.untimed_answers(),
        ];
        let per_mode = self.run.modes.iter().flat_map(|records| self.percentile_is_failure(records));
        single.into_iter().flatten().chain(per_mode).collect()
    }

    fn fixture_in_hosted_run(&self) -> Option<Finding> {
        let evidence =
            self.records_where(|outcome| self.run.environment == Environment::Hosted && is_fixture(outcome))?;
        let normal = self.records_where(|outcome| is_fixture(outcome) && outcome.class == Class::Normal);
        let message = format!(
            "This hosted run used a stand-in for a leg in {} ({} of normal cases), in {}.",
            counted(evidence.records, "record"),
            count(normal.map_or(0, |normal| normal.records)),
            list(&evidence.modes, 4),
        );
        Some(self.finding(Code::FixtureInHostedRun, AS_RECORDED, message, evidence))
    }

    fn fixtures_only(&self) -> Option<Finding> {
        let cells = self.summary.cells_of(Class::Normal).filter(|cell| cell.counts.fixtures_only);
        let modes: Vec<&str> = cells.map(|cell| &*cell.mode).collect();
        let evidence =
            self.records_where(|outcome| is_fixture(outcome) && modes.contains(&self.study.shown(outcome.mode.name)))?;
        let message =
            format!("The normal cases of {} ran on fixtures alone, so their times support no verdict.", list(modes, 4));
        Some(self.finding(Code::FixtureLatency, EVERY_TIME, message, evidence))
    }

    fn fixtures_among_live(&self) -> Option<Finding> {
        let table = &self.study.table;
        let (mut evidence, mut shares, mut slowest, mut lowered) = (Evidence::default(), Vec::new(), 0.0_f64, true);
        for records in &self.run.modes {
            let cell = self.summary.cell(self.name(records), Class::All)?;
            let Some(recorded) = cell.latency.filter(|_| cell.counts.fixtures > 0 && !cell.counts.fixtures_only) else {
                continue;
            };
            let timed = |row: &Row| is_fixture(table.outcome(*row)) && table.elapsed_ms(*row).is_some();
            let holds_fixtures = |class: &&Class| records.tally(table, **class).count(is_fixture) > 0;
            // Those that were left out of the normal cell are among `All` only.
            let classes = if records.fixtures_left_out > 0 { &[Class::All] } else { &Class::OF_RECORDS[..] };
            let rows = classes.iter().filter(holds_fixtures).flat_map(|class| records.rows(*class));
            let fixtures: Vec<Row> = rows.copied().filter(timed).collect();
            let own_slowest = fixtures.iter().filter_map(|row| table.elapsed_ms(*row)).fold(0.0, f64::max);
            slowest = slowest.max(own_slowest);
            lowered &= own_slowest < recorded.p50.estimate.value;
            shares.extend((!fixtures.is_empty()).then(|| (self.name(records), of(fixtures.len(), recorded.n))));
            evidence.add(self.name(records), fixtures.len() as u64, fixtures.into_iter());
        }
        let (_, first_share) = shares.first()?;
        let which = if shares.len() == self.run.modes.len() && shares.iter().all(|(_, share)| share == first_share) {
            format!("{first_share} timed records of each mode")
        } else {
            list(shares.iter().map(|(mode, share)| format!("{share} timed records of {mode}")), 3)
        };
        let took = if slowest < 1.0 { "under 1 ms".to_owned() } else { format!("at most {}", duration(slowest)) };
        let effect =
            if lowered { "pull the as-recorded medians down" } else { "are mixed into the as-recorded percentiles" };
        let message = format!("{which} are fixtures that took {took}. They {effect}.");
        Some(self.finding(Code::FixtureLatency, AS_RECORDED, message, evidence))
    }

    fn percentile_is_failure(&self, records: &ModeRecords) -> Vec<Finding> {
        let (table, mode) = (&self.study.table, self.name(records));
        let cell = self.summary.cell(mode, Class::All).filter(|cell| cell.latency != cell.latency_answered);
        let Some(latency) = cell.and_then(|cell| cell.latency) else { return Vec::new() };
        let finding = |(percentile, quantile): (Percentile, Quantile)| {
            // An interpolated value is no record's time, so look at the record that it is nearest to.
            let time = match self.study.config.quantile {
                Rule::NearestRank => quantile.estimate.value,
                Rule::Linear => nearest_ranks(&Selection::of(Class::All).times(table, records), [percentile])[0],
            };
            let with_time = records.rows(Class::All).iter().copied().filter(|row| table.elapsed_ms(*row) == Some(time));
            let rows = with_time
                .map(|row| (!table.outcome(row).is_answered()).then_some(row))
                .collect::<Option<Vec<Row>>>()?;
            let case = table.case(*rows.first()?).filter(|_| rows.len() == 1);
            let case = case.map(|case| format!(" (case {})", self.study.shown(case))).unwrap_or_default();
            let message = format!(
                "The as-recorded {percentile} of {mode}, {}, is the time of a request that failed{case}.",
                duration(time)
            );
            let mut evidence = Evidence::default();
            evidence.add(mode, rows.len() as u64, rows.into_iter());
            let subject = if percentile == Percentile::P50 { &[RecordedP50] } else { &[RecordedP95] };
            Some(self.finding(Code::PercentileIsFailure, subject, message, evidence))
        };
        latency.percentiles().into_iter().filter_map(finding).collect()
    }

    fn loopback_endpoint(&self) -> Option<Finding> {
        let outcomes = self.run.tallies(&self.study.table).flat_map(|tally| Vec::from_iter(tally.outcomes()));
        let endpoints =
            outcomes.filter_map(|(outcome, _)| outcome.endpoint).filter(|it| is_loopback(self.study.raw(*it)));
        let endpoints: indexmap::IndexSet<&str> = endpoints.map(|endpoint| self.study.shown(endpoint)).collect();
        let evidence =
            self.records_where(|outcome| outcome.endpoint.is_some_and(|it| endpoints.contains(self.study.shown(it))))?;
        let message = format!(
            "The records name {} as the A2A endpoint. That is the machine that ran the benchmark, not a cloud address.",
            list(&endpoints, 2)
        );
        Some(self.finding(Code::LoopbackEndpoint, EVERY_TIME, message, evidence))
    }

    fn fixed_order(&self) -> Option<Finding> {
        let mut fixed: Vec<(&Comparison, _)> =
            self.summary.comparisons.iter().filter_map(|it| Some((it, it.fixed_order?))).collect();
        let modes: indexmap::IndexSet<String> = fixed.iter().flat_map(|(it, _)| [it.a.clone(), it.b.clone()]).collect();
        // Where neighbours are named, the order of the other pairs follows.
        if fixed.iter().any(|(_, order)| order.straight_after) {
            fixed.retain(|(_, order)| order.straight_after);
        }
        fixed.last()?;
        let clauses = fixed.iter().rev().map(|(comparison, order)| {
            let (later, earlier) =
                if order.a_is_later { (&comparison.a, &comparison.b) } else { (&comparison.b, &comparison.a) };
            let straight = if order.straight_after { "straight " } else { "" };
            match comparison.pairs() {
                Some(pairs) => format!("{later} ran {straight}after {earlier} in {} pairs", of(pairs, pairs)),
                None => format!("all of {later} ran after all of {earlier}"),
            }
        });
        let message = format!("{}, so mode and order are confounded.", list(clauses, 3));
        Some(self.finding(Code::FixedOrder, &[Compared], message, Evidence::of_modes(modes.into_iter().collect())))
    }

    fn serial_dependence(&self) -> Option<Finding> {
        let mut stretches: Vec<(&String, f64)> = Vec::new();
        for cell in self.summary.cells.iter().filter(|cell| matches!(cell.class, Class::Normal | Class::All)) {
            let quantiles = [cell.latency, cell.latency_answered].into_iter().flatten().flat_map(|it| [it.p50, it.p95]);
            stretches.extend(quantiles.filter_map(|quantile| Some((&cell.mode, quantile.stretch?))));
        }
        for comparison in &self.summary.comparisons {
            for stretch in comparison.gaps().into_iter().filter_map(|gap| gap.difference?.stretch) {
                stretches.extend([(&comparison.a, stretch), (&comparison.b, stretch)]);
            }
        }
        let widest = stretches.iter().map(|(_, stretch)| *stretch).reduce(f64::max)?;
        let modes: indexmap::IndexSet<String> = stretches.into_iter().map(|(mode, _)| mode.clone()).collect();
        let message = format!(
            "The times of {} came in spells, so intervals were widened, by up to {widest:.1} times.",
            list(&modes, 4)
        );
        Some(self.finding(Code::SerialDependence, EVERY_TIME, message, Evidence::of_modes(modes.into_iter().collect())))
    }

    fn untimed_answers(&self) -> Option<Finding> {
        let mut evidence = Evidence::default();
        for records in &self.run.modes {
            let Some(cell) = self.summary.cell(self.name(records), Class::Normal) else { continue };
            let table = &self.study.table;
            let rows = records.rows(Class::Normal).iter().copied();
            let untimed = rows.filter(|row| table.outcome(*row).is_full_answer() && table.elapsed_ms(*row).is_none());
            evidence.add(&cell.mode, cell.counts.records - cell.latency.map_or(0, |latency| latency.n as u64), untimed);
        }
        let message = format!(
            "The latency of {} leaves out {} with no time.",
            list(&evidence.modes, 4),
            counted(evidence.records, "answered record")
        );
        (evidence.records > 0).then(|| self.finding(Code::SkippedInput, EVERY_TIME, message, evidence))
    }

    fn smoke_only(&self) -> Option<Finding> {
        let most = self
            .run
            .modes
            .iter()
            .map(|records| records.rows(Class::All).len())
            .max()
            .filter(|most| *most < MIN_RECORDS)?;
        let message = format!(
            "No mode has more than {}. That shows whether it works, not how long it takes: a verdict \
             needs {MIN_RECORDS}.",
            counted(most, "record")
        );
        Some(self.finding(Code::SmokeOnly, EVERY_TIME, message, self.records_where(|_| true)?))
    }
}

fn is_loopback(endpoint: &str) -> bool {
    let after_scheme = endpoint.split_once("://").map_or(endpoint, |(_, rest)| rest);
    let authority = after_scheme.split(['/', '?', '#']).next().unwrap_or_default();
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    let host = match host_and_port.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => host_and_port.split(':').next(),
    };
    host.is_some_and(is_this_machine)
}
