//! Puts "is `a` faster than `b`?" into words that a sceptic can follow.

use super::{findings, runs_named};
use crate::analysis::{Comparison, Gap, Lack, Question, RunSummary, Subject};
use crate::phrase::{count, counted, list, of};
use crate::render::document::Item;
use crate::render::figures::{Times, relative, verdict_words};
use crate::render::view::View;
use crate::stats::{MIN_RECORDS, Verdict};

/// Beyond this many runs a sentence counts the rest, and the table has them.
const MOST_RUNS_NAMED: usize = 4;

fn unit(question: &Question) -> Times {
    Times::of_gaps(question.runs.iter().map(|(_, comparison)| &comparison.p50))
}

/// What the runs say together, without figures.
fn conclusion(question: &Question) -> String {
    let Question { a, b, .. } = *question;
    let (faster, slower) = (question.count(Verdict::Faster), question.count(Verdict::Slower));
    let of_fixtures = question.runs.iter().all(|(_, comparison)| comparison.p50.lack == Some(Lack::Fixtures));
    match question.verdict() {
        Verdict::Faster => format!("{a} is faster than {b} at the median"),
        Verdict::Slower => format!("{a} is slower than {b} at the median"),
        Verdict::InsufficientData if of_fixtures => {
            format!("the times of {a} and {b} come from fixtures, and cannot be compared")
        }
        Verdict::InsufficientData => format!("there are too few records to compare {a} with {b}"),
        Verdict::Inconclusive if faster + slower == 0 => {
            format!("the records cannot tell whether {a} or {b} is faster at the median")
        }
        Verdict::Inconclusive => {
            let unsettled = question.runs.len() - faster - slower;
            let counts = [(faster, "faster"), (slower, "slower"), (unsettled, "not told apart from it")];
            let counts =
                counts.iter().filter(|(runs, _)| *runs > 0).map(|(runs, how)| format!("{how} in {}", count(runs)));
            format!("the answer does not repeat: against {b}, {a} is {} at the median", list(counts, 3))
        }
    }
}

fn size(comparison: &Comparison) -> String {
    match comparison.pairs() {
        Some(pairs) => counted(pairs, "pair"),
        None => format!("{} and {} records", count(comparison.sizes[0]), count(comparison.sizes[1])),
    }
}

/// One run's difference: "-42 ms (-1.9%, 95% interval -335 to +155 ms, 19 pairs)".
fn effect(comparison: &Comparison, times: Times, with_size: bool) -> String {
    let gap: &Gap = &comparison.p50;
    let (difference, symbol, size) = (times.gap(gap), times.symbol(), size(comparison));
    match gap.estimate() {
        None => format!("unknown ({size})"),
        Some(_) if gap.neither_answers() => format!("undefined, as neither mostly gives a full answer ({size})"),
        Some(estimate) if estimate.value.is_infinite() => {
            let failing = if estimate.value > 0.0 { &comparison.a } else { &comparison.b };
            format!("unbounded, as {failing} mostly gives no full answer ({size})")
        }
        Some(_) => {
            let interval = if gap.lack.is_some() {
                "no interval".to_owned()
            } else {
                format!("95% interval {} {symbol}", difference.detail)
            };
            let parts = [relative(gap).text, interval, if with_size { size } else { String::new() }];
            let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            format!("{} {symbol} ({})", difference.text, parts.join(", "))
        }
    }
}

/// One sentence with the effect, its interval, n and the scope.
pub fn publishable(question: &Question) -> String {
    let scope = runs_named(&question.summaries().collect::<Vec<_>>());
    let sizes: Vec<String> = question.runs.iter().map(|(_, comparison)| size(comparison)).collect();
    let is_one_size = sizes.iter().all(|size| *size == sizes[0]);
    let each = if sizes.len() > 1 { " each" } else { "" };
    let sized = if is_one_size { format!(" ({}{each})", sizes[0]) } else { String::new() };
    let opening = format!("On the normal cases of {scope}{sized}, {}", conclusion(question));
    if question.verdict() == Verdict::InsufficientData {
        let is_small =
            question.runs.iter().any(|(_, comparison)| matches!(comparison.p50.lack, Some(Lack::Records(_))));
        return if is_small {
            format!("{opening}: a verdict needs {MIN_RECORDS} a side.")
        } else {
            format!("{opening}.")
        };
    }
    let effects = question.runs.iter().map(|(_, comparison)| effect(comparison, unit(question), !is_one_size));
    format!("{opening}: {} minus {} is {}.", question.a, question.b, list(effects, MOST_RUNS_NAMED))
}

/// The verdict in a line, for the top of a report, with the differences under it.
pub fn answer(view: &View, question: &Question) -> Item {
    let (label, tone) = verdict_words(question.verdict());
    let notes = view.notes(question.summaries(), &[question.a, question.b], Subject::Comparison);
    let times = unit(question);
    let effects = per_run(question, |_, comparison| {
        let (gap, written) = (&comparison.p50, times.gap(&comparison.p50));
        let is_plain = gap.estimate()?.value.is_finite() && !gap.neither_answers();
        Some(if is_plain {
            format!("{} {} ({})", written.text, times.symbol(), written.detail)
        } else {
            effect(comparison, times, true)
        })
    });
    let effects = effects.filter(|_| question.verdict() != Verdict::InsufficientData);
    let details = effects.map(|effects| format!("Difference and 95% interval: {effects}.")).into_iter().collect();
    Item { tone, notes, details, ..Item::new(label, sentence_case(conclusion(question), question) + ".") }
}

/// A mode's name keeps its case at the start of a sentence.
fn sentence_case(clause: String, question: &Question) -> String {
    match clause.strip_prefix("th") {
        Some(rest) if !matches!(question.verdict(), Verdict::Faster | Verdict::Slower) => format!("Th{rest}"),
        _ => clause,
    }
}

/// What a sceptic asks next. A page points to its findings, and the terminal spells them out.
pub fn scrutiny(view: &View, question: &Question, spells_out: bool) -> Vec<Item> {
    let confounds = Some(confounds(view, question, spells_out));
    [as_recorded(question), left_out(question), repeats(question), confounds, plan(view, question)]
        .into_iter()
        .flatten()
        .collect()
}

fn per_run(question: &Question, say: impl Fn(&RunSummary, &Comparison) -> Option<String>) -> Option<String> {
    let placed = |(run, comparison): &(&RunSummary, &Comparison)| {
        say(run, comparison).map(|said| if question.runs.len() > 1 { format!("{said} in {}", run.name) } else { said })
    };
    Some(list(question.runs.iter().filter_map(placed), MOST_RUNS_NAMED)).filter(|said| !said.is_empty())
}

fn as_recorded(question: &Question) -> Option<Item> {
    let times = unit(question);
    let moves = per_run(question, |run, comparison| {
        let normal = comparison.p50.estimate().filter(|_| !comparison.p50.neither_answers())?;
        let recorded = question.as_recorded(run).filter(|recorded| *recorded != normal.value)?;
        Some(format!(
            "from {} to {} {}",
            times.difference(normal, recorded),
            times.difference(normal, normal.value),
            times.symbol()
        ))
    })?;
    Some(Item::new(
        "As recorded",
        format!("From all records as recorded to the normal cases, the p50 difference moves {moves}."),
    ))
}

fn left_out(question: &Question) -> Option<Item> {
    let said = per_run(question, |_, comparison| {
        let sides = comparison.left_out.iter().zip([(question.a, question.b), (question.b, question.a)]);
        let sides = sides.filter(|(left_out, _)| left_out.records > 0).map(|(left_out, (mode, other))| {
            let why = if left_out.cases.is_empty() {
                "surplus repeats".to_owned()
            } else {
                format!("{other} lacks {}", list(&left_out.cases, 5))
            };
            format!("{} of {mode} ({why})", counted(left_out.records, "record"))
        });
        Some(list(sides, 2)).filter(|said| !said.is_empty())
    })?;
    Some(Item::new("Left out", format!("Only shared cases are compared, which leaves out {said}.")))
}

fn repeats(question: &Question) -> Option<Item> {
    let runs = question.runs.len();
    let text = match question.verdict() {
        Verdict::InsufficientData => return None,
        _ if runs == 1 => "There is one run, so nothing shows whether this repeats. An interval speaks of these cases in this sitting.".to_owned(),
        _ => {
            let verdicts = tally(question.runs.iter().map(|(_, comparison)| comparison.p50.verdict()).collect());
            let sign = if question.changes_sign() { "changes sign between runs" } else { "keeps its sign in every run" };
            format!("The p50 verdict is {verdicts}, and the difference {sign}.")
        }
    };
    Some(Item::new("Across runs", text))
}

fn confounds(view: &View, question: &Question, spells_out: bool) -> Item {
    let modes = [question.a, question.b];
    let mut found: Vec<_> =
        question.summaries().flat_map(|run| view.findings_on(run, &modes, Subject::Comparison)).collect();
    found.sort_by_key(|finding| finding.code);
    let meanings: indexmap::IndexSet<&str> = found.iter().map(|finding| findings::meaning(finding.code)).collect();
    match () {
        _ if found.is_empty() => Item::new("Confounds", "The records show none."),
        _ if spells_out => Item { details: findings::said_once(view, found), ..Item::new("Confounds", "") },
        _ => {
            let notes = view.notes(question.summaries(), &modes, Subject::Comparison);
            Item { notes, ..Item::new("Confounds", Vec::from_iter(meanings).join(" ")) }
        }
    }
}

fn plan(view: &View, question: &Question) -> Option<Item> {
    let plans: Vec<_> =
        question.runs.iter().filter_map(|(_, comparison)| Some((comparison.plan?, comparison.paired))).collect();
    let effect = format!("{}%", (view.summary.effect * 1e6).round() / 1e4);
    let Some((_, paired)) = plans.first() else {
        return Some(Item::new(
            "To settle it",
            format!("These records cannot say how many would settle a {effect} difference."),
        ));
    };
    let needed = per_run(question, |_, comparison| comparison.plan.map(|plan| count(two_digits(plan.records))))?;
    let (unit, basis) = (
        if *paired { "pairs" } else { "records a side" },
        if question.runs.len() > 1 { ", going by the spread in each run," } else { "" },
    );
    let rough = if plans.iter().any(|(plan, _)| plan.rough) {
        " That is rough: a run of under 72 shows its spread poorly."
    } else {
        ""
    };
    let text = format!(
        "To find a true {effect} difference in the p50 four times in five, the {unit} needed{basis} are about {needed}.{rough}"
    );
    Some(Item::new("To settle it", text))
}

/// How `verified` does against the other two modes together.
pub fn verification<'r>(runs: impl Iterator<Item = &'r RunSummary>) -> Option<String> {
    let gaps = runs.filter_map(|run| run.verification.as_ref()).filter_map(|it| it.against_sum.zip(it.against_max));
    let (sum, max): (Vec<Verdict>, Vec<Verdict>) = gaps.map(|(sum, max)| (sum.verdict(), max.verdict())).unzip();
    sum.iter().find(|verdict| **verdict != Verdict::InsufficientData)?;
    Some(format!(
        "Against the sum of the other two modes, verified is {}. Against their maximum it is {}.",
        tally(sum),
        tally(max)
    ))
}

/// "faster in 2 of 3 runs and inconclusive in 1 of 3 runs", or just the verdict of a single run.
fn tally(verdicts: Vec<Verdict>) -> String {
    let kinds = [Verdict::Faster, Verdict::Slower, Verdict::Inconclusive, Verdict::InsufficientData];
    let counted = kinds.into_iter().filter(|kind| verdicts.contains(kind)).map(|kind| {
        let (words, runs) = (verdict_words(kind).0, verdicts.iter().filter(|verdict| **verdict == kind).count());
        if verdicts.len() == 1 { words.to_owned() } else { format!("{words} in {} runs", of(runs, verdicts.len())) }
    });
    list(counted, kinds.len())
}

/// Rounded up to two significant digits, since a plan is no more exact than that.
fn two_digits(number: u64) -> u64 {
    let step = 10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    number.div_ceil(step).saturating_mul(step)
}
