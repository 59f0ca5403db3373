//! Puts each finding into words.

use super::notices::{self, skipped};
use crate::analysis::{Evaluator, Fact, Finding, SplitCause, Succession, findings, input_findings};
use crate::phrase::{count, counted, duration, list, of, percent};
use crate::render::caveat::{Caveat, Subject};
use crate::render::view::has_classes;
use crate::stats::{MIN_RECORDS, MIN_UNITS, Percentile};
use crate::study::{Study, Text, shell_word};

const COMPARED: &[Subject] = &[Subject::Comparison];

/// In the order that reports list them. The codes of single formats come between the last two.
const CODES: [&str; 15] = [
    "fixture_in_hosted_run",
    "fixture_latency",
    "percentile_is_failure",
    "unlike_work",
    "different_settings",
    "fixed_order",
    "separate_sittings",
    "serial_dependence",
    "cold_start",
    "untimed_work",
    "stopped_when_right",
    "smoke_only",
    "failures_unknown",
    "warm_up",
    Caveat::SKIPPED_INPUT,
];

pub fn caveats(evaluator: &Evaluator) -> Vec<Caveat> {
    worded(evaluator.study, findings(evaluator))
}

/// Only what reading left out or came across, which takes no figure to find.
pub fn input_caveats(study: &Study) -> Vec<Caveat> {
    worded(study, input_findings(study))
}

fn worded(study: &Study, findings: Vec<Finding>) -> Vec<Caveat> {
    let words = |finding: Finding| Wording { study, finding: &finding }.caveat().about(finding.run, finding.affected);
    let mut caveats: Vec<Caveat> = findings.into_iter().map(words).collect();
    let place = |code| CODES.iter().position(|known| *known == code).unwrap_or(CODES.len() - 2);
    caveats.sort_by_key(|caveat| (place(caveat.code), caveat.code));
    caveats
}

struct Wording<'f> {
    study: &'f Study,
    finding: &'f Finding,
}

impl Wording<'_> {
    fn modes(&self) -> String {
        list(self.finding.affected.modes.iter().map(|mode| self.study.shown(*mode)), 4)
    }

    fn pairs(&self, pairs: &[(Text, Text)]) -> String {
        let pair = |(a, b): &(Text, Text)| format!("{} against {}", self.study.shown(*a), self.study.shown(*b));
        list(pairs.iter().map(pair), 2)
    }

    fn caveat(&self) -> Caveat {
        let (study, records) = (self.study, self.finding.affected.records);
        match &self.finding.fact {
            Fact::FixtureInHostedRun { normal } => Caveat::new(
                "fixture_in_hosted_run",
                "A hosted run did not call the real service throughout.",
                Subject::AS_RECORDED,
                format!(
                    "This hosted run used a stand-in in {} ({} of normal cases), in {}.",
                    counted(records, "record"),
                    count(normal),
                    self.modes()
                ),
            ),
            Fact::FixturesOnly => fixture_latency(
                Subject::EVERY_TIME,
                format!(
                    "Every normal record of {} used a fixture for at least one source, so the times support no verdict.",
                    self.modes()
                ),
            ),
            Fact::FixturesAmongLive { shares, slowest_ms, lower_the_median } => {
                fixture_latency(Subject::AS_RECORDED, self.fixtures_among_live(shares, *slowest_ms, *lower_the_median))
            }
            Fact::PercentileIsFailure { percentile, time_ms, case } => Caveat::new(
                "percentile_is_failure",
                "A percentile is the time of a failed request.",
                if *percentile == Percentile::P50 { &[Subject::RecordedP50] } else { &[Subject::RecordedP95] },
                format!(
                    "{} {percentile} of {}, {}, is the time of a request that failed{}.",
                    // Without classes a report has no figures "as recorded".
                    if has_classes(study, self.finding.run.as_slice()) {
                        "The as-recorded"
                    } else {
                        "If failures count with the time that they took, the"
                    },
                    self.modes(),
                    duration(*time_ms),
                    case.map(|case| format!(" (case {})", study.shown(case))).unwrap_or_default()
                ),
            ),
            Fact::ColdStart { at_start, after_pauses, cold_ms, usual_ms } => {
                let when = [(at_start, "at its start"), (after_pauses, "after a pause")];
                let when = when.iter().filter(|(many, _)| **many > 0);
                Caveat::new(
                    "cold_start",
                    "The first records were far slower than the rest, as after a cold start. They stay in the figures.",
                    Subject::EVERY_TIME,
                    format!(
                        "In {}, {} took {}{}, against a median of {} for the rest.",
                        self.modes(),
                        list(when.map(|(many, when)| format!("{} {when}", counted(many, "record"))), 2),
                        if records > 1 { "a median of " } else { "" },
                        duration(*cold_ms),
                        duration(*usual_ms)
                    ),
                )
                .advising("To leave them out, mark them with `warmup` in a column `phase`.")
            }
            Fact::UntimedWork { process_ms, printed_ms } => Caveat::new(
                "untimed_work",
                "A command ran far longer than the time that it printed, and another did not.",
                Subject::EVERY_TIME,
                format!(
                    "The median of {} is {} by its own account, but its process took {}.",
                    self.modes(),
                    duration(*printed_ms),
                    duration(*process_ms)
                ),
            )
            .advising("If the rest is a wait before a retry, compare with `--measure process_ms`."),
            Fact::StoppedWhenRight => Caveat::new(
                "stopped_when_right",
                "Each case was tried until it was right, so the hard ones have the most tries.",
                &[Subject::Success],
                format!("For {}, the share of right answers counts only the first try at each case.", self.modes()),
            ),
            Fact::FailureUnknown => Caveat::new(
                "failures_unknown",
                "Nothing in the records says whether one failed.",
                &[Subject::Success],
                match records {
                    1 => {
                        format!("No column marks failures, so the one record of {} counts as a success.", self.modes())
                    }
                    _ => format!(
                        "No column marks failures, so all {} of {} count as successes.",
                        counted(records, "record"),
                        self.modes()
                    ),
                },
            )
            .advising("Add a column such as `success`, `error` or `status`."),
            Fact::UnlikeWork { pairs, labels, cause } => {
                let names = Vec::from_iter(labels.iter().map(|label| study.publishable(&study.label(*label).name)));
                self.unlike_work(pairs, &names, *cause)
            }
            Fact::UnlikeSettings(label, values) => {
                let name = study.publishable(&study.label(*label).name);
                let each = values.iter().map(|(value, modes)| {
                    format!("{} ({})", study.shown(*value), list(modes.iter().map(|mode| study.shown(*mode)), 3))
                });
                Caveat::new(
                    "different_settings",
                    "A gap between two modes may come from a setting in which they differ.",
                    COMPARED,
                    format!("The setting {name} was {}.", list(each, 4)),
                )
                .advising(format!(
                    "Measure them at one setting. If it is part of what you compare, add `--pool {}`.",
                    shell_word(&name)
                ))
            }
            Fact::FixedOrder(orders) => Caveat::new(
                "fixed_order",
                "A mode that always runs later may gain from warm caches and connections, or lose to rate limits.",
                COMPARED,
                self.fixed_order(orders),
            )
            .advising("Run the modes in turns and shuffle each turn, as `report run` does."),
            Fact::SittingGap(pairs) => Caveat::new(
                "separate_sittings",
                "The same program can be faster in one sitting than in the next.",
                COMPARED,
                format!(
                    "Nothing shows that the modes shared a sitting. For {}, the gap is too near the {} by which \
                     sittings may differ.",
                    self.pairs(pairs),
                    percent(study.config.between_runs, 0)
                ),
            )
            .advising(format!(
                "Run the modes in turns, as `report run` does, or alternate {MIN_UNITS} runs or more of each."
            )),
            Fact::Autocorrelation { widest } => Caveat::new(
                "serial_dependence",
                "Slow records came together, so they say less than as many independent ones would.",
                Subject::EVERY_TIME,
                format!(
                    "The times of {} had slow and fast stretches, so their intervals are up to {:.1} times as wide.",
                    self.modes(),
                    widest.max(1.1)
                ),
            )
            .advising("Run for longer, or on a quieter machine."),
            Fact::SmokeOnly { most } => Caveat::new(
                "smoke_only",
                "A run has too few records to show how times vary.",
                Subject::EVERY_TIME,
                format!(
                    "No mode has more than {}. That shows whether it works, and little else.",
                    counted(most, "record")
                ),
            )
            .advising(format!("Record each mode at least {MIN_RECORDS} times.")),
            Fact::Unmeasured(measure) => skipped(
                if *measure == study.main_measure() { Subject::EVERY_TIME } else { &[] },
                format!(
                    "The {0} of {1} leaves out {2} with no {0}.",
                    study.publishable(study.measure(*measure).title_or_name()),
                    self.modes(),
                    counted(records, "answered record")
                ),
            ),
            Fact::Notices(places) => notices::caveat(study, places),
        }
    }

    fn fixtures_among_live(&self, shares: &[(Text, usize, usize)], slowest_ms: f64, lower_the_median: bool) -> String {
        let modes = self.finding.run.map_or(0, |run| self.study.runs[run].modes.len());
        let which = match shares {
            [(_, k, n), rest @ ..] if shares.len() == modes && rest.iter().all(|it| (it.1, it.2) == (*k, *n)) => {
                format!("{} timed records of each mode", of(k, n))
            }
            _ => {
                let share = |(mode, k, n): &(Text, usize, usize)| {
                    format!("{} timed records of {}", of(k, n), self.study.shown(*mode))
                };
                list(shares.iter().map(share), 3)
            }
        };
        let took = if slowest_ms < 1.0 { "under 1 ms".to_owned() } else { format!("at most {}", duration(slowest_ms)) };
        let effect = if lower_the_median {
            "pull the as-recorded medians down"
        } else {
            "are mixed into the as-recorded percentiles"
        };
        format!("{which} are fixtures that took {took}. They {effect}.")
    }

    fn unlike_work(&self, pairs: &[(Text, Text)], labels: &[String], cause: SplitCause) -> Caveat {
        let (pairs, names) = (self.pairs(pairs), list(labels, 3));
        let meaning =
            "The records mix different kinds of work, so they are compared like for like, and not all together.";
        let first = shell_word(labels.first().map_or("", String::as_str));
        let mut advice = format!("`--by {first}` gives a verdict for each.");
        let message = if cause == SplitCause::Reverses {
            format!("For {pairs}, the winner changes with {names}.")
        } else {
            advice += &format!(" If the mix is what you measure, add `--pool {first}`.");
            format!("For {pairs}, the two had a different mix of {names}.")
        };
        let was_asked_for = labels.iter().all(|name| self.study.config.by.contains(name));
        let caveat = Caveat::new("unlike_work", meaning, COMPARED, message);
        if was_asked_for { caveat } else { caveat.advising(advice) }
    }

    fn fixed_order(&self, orders: &[Succession]) -> String {
        // Where neighbours are named, the order of the other pairs follows.
        let has_neighbours = orders.iter().any(|order| order.straight_after);
        let clause = |order: &Succession| {
            let [later, earlier] = [order.later, order.earlier].map(|mode| self.study.shown(mode));
            let straight = if order.straight_after { "straight " } else { "" };
            match order.rounds {
                Some(rounds) => format!("{later} ran {straight}after {earlier} in {} pairs", of(rounds, rounds)),
                None => format!("all of {later} ran after all of {earlier}"),
            }
        };
        let clauses = orders.iter().rev().filter(|order| order.straight_after == has_neighbours).map(clause);
        format!("{}, so a difference between them may come from the order.", list(clauses, 3))
    }
}

fn fixture_latency(subjects: &'static [Subject], message: String) -> Caveat {
    let meaning = "Some times include a fixture, which stands in for a real service.";
    Caveat::new("fixture_latency", meaning, subjects, message)
}
