//! The audit's figures, comparisons and verdict in everyday words.

use crate::analysis::Statistic;
use crate::audit::{Audit, AuditedComparison, Custom, FigureRemark, Formula, Grounds, NumberStatus, Operation};
use crate::claims::{FigurePart, Form, Term};
use crate::phrase::{count, counted, list};
use crate::render::check::grounds;
use crate::study::{ClaimVerdict, Study, UNLABELLED};

pub fn summary(study: &Study, audit: &Audit) -> String {
    let tally = |parts: Vec<(usize, &str)>| {
        list(parts.into_iter().filter(|(it, _)| *it > 0).map(|(it, word)| format!("{} {word}", count(it))), 4)
    };
    let numbers = match audit.numbers.len() {
        0 => "It has no number that could be a result.".to_owned(),
        all if all == audit.count(NumberStatus::Unmatched) => {
            let modes = list(study.modes().map(|mode| study.shown(mode)), 5);
            let cause = match audit.names_a_mode {
                true => "They may be of another run, or all out of date.".to_owned(),
                false => format!("It names none of their modes ({modes}), so it may have nothing to do with them."),
            };
            format!("It has {}, and these records give none. {cause}", counted(all, "number"))
        }
        all => {
            let statuses = NumberStatus::ALL.iter().map(|it| (audit.count(*it), it.as_str()));
            format!("{}: {}.", counted(all, "number"), tally(statuses.collect()))
        }
    };
    let with =
        |verdicts: &[ClaimVerdict]| audit.comparisons.iter().filter(|it| verdicts.contains(&it.judged.verdict)).count();
    let verdicts = vec![
        (with(&[ClaimVerdict::Supported]), "supported"),
        (with(&[ClaimVerdict::Contradicted]), "contradicted"),
        (with(&[ClaimVerdict::Inconclusive, ClaimVerdict::InsufficientData]), "not supported"),
    ];
    let numbers = match audit.numbers.iter().filter(|number| number.is_out_of_date).count() {
        stale if stale == 0 || !audit.has_checked() => numbers,
        stale => format!("{numbers} {} of the unmatched are out of date or of another run.", count(stale)),
    };
    match audit.comparisons.len() {
        0 if audit.has_checked() => format!("{numbers} No comparison was found to test."),
        0 => format!("{numbers} Nothing was checked."),
        all => format!("{numbers} {}: {}.", counted(all, "comparison"), tally(verdicts)),
    }
}

/// "cached (concurrency 16)".
fn records(study: &Study, term: &Term) -> String {
    let mode = if term.mode == study.every_mode { "all the records" } else { study.shown(term.mode) };
    let each = term.conditions.iter().map(|it| {
        let value = study.publishable(it.value.as_deref().unwrap_or(UNLABELLED));
        format!("{} {value}", study.publishable(&study.label(it.label).name))
    });
    let conditions = Vec::from_iter(each).join(", ");
    if conditions.is_empty() { mode.to_owned() } else { format!("{mode} ({conditions})") }
}

/// A group that both sides share is named once.
fn sides(study: &Study, [first, second]: &[Term; 2]) -> [String; 2] {
    let is_shared = first.conditions == second.conditions;
    let conditions = if is_shared { Vec::new() } else { first.conditions.clone() };
    [records(study, &Term { conditions, ..first.clone() }), records(study, second)]
}

/// "median time".
fn statistic(study: &Study, term: &Term) -> String {
    let measure = study.publishable(study.measure(term.definition.measure).title_or_name());
    match term.definition.statistic {
        Statistic::P50 => format!("median {measure}"),
        Statistic::Min => format!("least {measure}"),
        Statistic::Max => format!("greatest {measure}"),
        Statistic::Deviation => format!("standard deviation of the {measure}"),
        Statistic::Geomean => format!("geometric mean of the {measure}"),
        Statistic::SuiteTotal => format!("{measure} for one pass"),
        Statistic::Failed => "failure rate".to_owned(),
        Statistic::Answered => "share of answers".to_owned(),
        rate if rate.is_rate() => format!("{rate} rate"),
        other if other.is_of_measure() => format!("{other} {measure}"),
        other => other.to_string(),
    }
}

/// "the median time of cached".
pub fn figure(study: &Study, formula: &Formula) -> String {
    let (expression, custom) = match formula {
        Formula::Figure(expression, custom) => (expression, custom),
        Formula::Setting(value) | Formula::Fitted(value) => return value.clone(),
        Formula::Propagated(ratio) => return format!("the spread of {}", figure(study, ratio)),
        Formula::Joined(operation, sides) => {
            let link = match operation {
                Operation::Claimed(Form::Ratio) => "divided by",
                Operation::Claimed(Form::Difference) => "minus",
                Operation::Claimed(Form::Change | Form::Saving) => "against",
                Operation::Sum => "plus",
                Operation::Product => "times",
            };
            let alike =
                formula.claim().and_then(|it| it.against).map(|(_, it)| format!("that of {}", records(study, &it)));
            return format!(
                "{} {link} {}",
                figure(study, &sides[0]),
                alike.unwrap_or_else(|| figure(study, &sides[1]))
            );
        }
    };
    let term = &expression.term;
    let (own, measure) =
        (statistic(study, term), study.publishable(study.measure(term.definition.measure).title_or_name()));
    let what = match (expression.part, custom) {
        (Some(FigurePart::N), _) if term.definition.statistic.is_rate() => "number of records".to_owned(),
        (Some(FigurePart::N), _) => format!("number of records behind the {own}"),
        (Some(_), _) => format!("count behind the {own}"),
        (_, Some(Custom::StandardError)) => format!("standard error of the mean {measure}"),
        (_, Some(Custom::Margin | Custom::StudentMargin | Custom::RelativeMargin)) => {
            format!("95% margin of error of the mean {measure}")
        }
        (_, Some(Custom::Variation)) => format!("{own}, as a share of its mean,"),
        (_, Some(Custom::NotZero)) => format!("number of records whose {measure} is not 0, among those"),
        (_, Some(Custom::OneRecord)) => format!("{measure} of one record"),
        (_, Some(Custom::MiddleRun)) => format!("median of each run's {own}"),
        (_, Some(Custom::LeastRun)) => format!("least of each run's {own}"),
        (_, Some(Custom::GreatestRun)) => format!("greatest of each run's {own}"),
        _ => own,
    };
    format!("the {what} of {}", records(study, term))
}

/// "The median time of cached is lower than that of direct".
pub fn claim(study: &Study, comparison: &AuditedComparison) -> String {
    let [first, second] = sides(study, &comparison.sides);
    let side = if comparison.is_below { "lower" } else { "higher" };
    let size = if comparison.is_of_size { ", by as much as the article says" } else { "" };
    format!("The {} of {first} is {side} than that of {second}{size}", statistic(study, &comparison.sides[0]))
}

pub fn understood(comparison: &AuditedComparison) -> String {
    match comparison.grounds {
        Grounds::Words => format!("the word \"{}\"", comparison.words),
        Grounds::Figures => "the figures of both in one sentence".to_owned(),
        Grounds::Ratio => "a ratio or difference".to_owned(),
        Grounds::Bold => "the best value in bold".to_owned(),
    }
}

pub fn reasoning(study: &Study, comparison: &AuditedComparison) -> String {
    let [first, second] = sides(study, &comparison.sides);
    let opening = match comparison.judged.verdict {
        ClaimVerdict::Supported => "The records bear it out".to_owned(),
        ClaimVerdict::Contradicted => "The records show otherwise".to_owned(),
        _ if comparison.is_of_size => "The records cannot tell that the gap is so large".to_owned(),
        _ => format!("The records cannot tell {first} from {second}"),
    };
    format!("{opening}: {}.", grounds(study, &comparison.judged))
}

pub fn remark(remark: FigureRemark) -> &'static str {
    match remark {
        FigureRemark::OfOneRow => {
            "It rests on a single row. If that row is a summary, it was looked up and not worked out again."
        }
        FigureRemark::IncludesFixtures => "It includes fixtures, which never reached the real service.",
        FigureRemark::OfFailure => "It is the time of a request that failed.",
        FigureRemark::IncludesFailures => "It counts failed requests with the times that they were recorded with.",
        FigureRemark::LeavesOutFailures => "It leaves out the requests that got no answer.",
        FigureRemark::CountsFailures => "It counts failed requests as well as answers.",
        FigureRemark::OfPopulation => "It divides by the number of records, and not by one fewer.",
        FigureRemark::ByAnotherRule => {
            "It is one rank higher or lower than the figure that `report` gives, or pools several runs or tries."
        }
        FigureRemark::Fitted => {
            "It is in proportion to a figure beside it. The factor is not in the records, so that was not checked."
        }
        FigureRemark::OpenInterval => "Its interval is open: there are too few records to bound it.",
        FigureRemark::SuccessWithoutAnswer => {
            "Success means that a case went as expected. Some of these records hold no answer."
        }
        FigureRemark::IncludesInjectedFaults => "It includes faults that were injected on purpose.",
        FigureRemark::LeavesOutUnverified => "It leaves out the answers that were never cross-checked.",
        FigureRemark::RoundedToWhole => "It is 0% or 100% only by rounding.",
        FigureRemark::CutOff => "Its further digits were cut off, and not rounded.",
        FigureRemark::OfRounded => "It was worked out from numbers that had been rounded.",
    }
}
