//! The answer to "is `a` faster than `b`?", with its effect and what must be said beside it.

use super::{MOST_NAMED, per_run, runs_named};
use crate::analysis::{Comparison, Lack, Question, RunSummary, Subject};
use crate::phrase::{count, counted, list, list_if_any, of};
use crate::render::document::Item;
use crate::render::figures::{Times, relative, verdict_words};
use crate::render::view::View;
use crate::stats::{MIN_RECORDS, Verdict};
use crate::study::Class;

/// What the runs say together, without figures. `t` is "T" at the start of a sentence, where a mode keeps its case.
fn conclusion(question: &Question, t: char) -> String {
    let Question { a, b, .. } = *question;
    let [faster, slower, unsure] =
        [Verdict::Faster, Verdict::Slower, Verdict::Inconclusive].map(|it| question.count(it));
    match question.verdict() {
        Verdict::Faster => format!("{a} is faster than {b} at the median"),
        Verdict::Slower => format!("{a} is slower than {b} at the median"),
        Verdict::InsufficientData => match question.runs[0].1.p50.lack {
            Some(Lack::Fixtures) => format!("{t}he times of {a} and {b} come from fixtures, and cannot be compared"),
            Some(Lack::SharedCases) => format!("{a} and {b} share no case, and cannot be compared"),
            _ => {
                format!("{t}here are too few records to compare {a} with {b}, as a verdict needs {MIN_RECORDS} a side")
            }
        },
        Verdict::Inconclusive if faster + slower == 0 => {
            format!("{t}he records cannot tell whether {a} or {b} is faster at the median")
        }
        Verdict::Inconclusive => {
            let counts = [(faster, "faster"), (slower, "slower"), (unsure, "not told apart")];
            let counts = counts
                .iter()
                .filter(|(runs, _)| *runs > 0)
                .map(|(runs, how)| format!("{how} in {}", counted(runs, "run")));
            format!("{t}he answer does not repeat, as at the median and against {b}, {a} is {}", list(counts, 3))
        }
    }
}

fn size(comparison: &Comparison) -> String {
    match comparison.pairs() {
        Some(pairs) => counted(pairs, "pair"),
        None => format!("{} and {} records", count(comparison.sizes[0]), count(comparison.sizes[1])),
    }
}

/// Words for a difference that is no number.
fn unmeasured(comparison: &Comparison) -> Option<String> {
    let value = comparison.p50.estimate()?.value;
    let failing = if value > 0.0 { &comparison.a } else { &comparison.b };
    if comparison.p50.neither_answers() {
        return Some("undefined, since most records of both have no full answer".to_owned());
    }
    value.is_infinite().then(|| format!("unbounded, since most records of {failing} have no full answer"))
}

/// What a reader of the verdict alone would otherwise be misled about.
fn caveats(question: &Question, judged: &Question) -> Vec<String> {
    let Question { a, b, .. } = *question;
    let unshared = per_run(judged, |_, comparison| {
        let lacking = comparison.left_out.iter().filter(|side| !side.cases.is_empty());
        Some(lacking.map(|side| side.records).sum::<usize>())
            .filter(|records| *records > 0)
            .map(|records| counted(records, "record"))
    });
    let unanswered = per_run(judged, |run, comparison| {
        let of_mode = |mode| {
            let counts = run.cell(mode, Class::Normal).filter(|_| unmeasured(comparison).is_none())?.counts;
            let missing = counts.records - counts.full_answers;
            (missing > 0).then(|| format!("{} records of {mode}", of(missing, counts.records)))
        };
        list_if_any([a, b].into_iter().filter_map(of_mode), 2)
    });
    let in_the_tail = per_run(judged, |_, comparison| {
        let verdict = comparison.p95.verdict();
        (matches!(verdict, Verdict::Faster | Verdict::Slower) && verdict != comparison.p50.verdict())
            .then(|| verdict_words(verdict).0.to_owned())
    });
    let unjudged =
        question.runs.iter().filter(|(_, comparison)| comparison.p50.lack.is_some()).map(|(run, _)| &run.name);
    let caveats = [
        unshared.map(|records| format!("This is on the cases that both have, which leaves out {records}.")),
        unanswered.map(|records| format!("There was no full answer in {records}.")),
        in_the_tail.map(|verdict| format!("At the p95, {a} is {verdict}.")),
        list_if_any(unjudged, MOST_NAMED).map(|runs| format!("No verdict can rest on {runs}.")),
    ];
    caveats.into_iter().flatten().collect()
}

/// A sentence with the effect, its interval, n and the scope, and then any caveats.
pub fn publishable(question: &Question) -> String {
    let judged = question.judged();
    let runs = &judged.as_ref().unwrap_or(question).runs;
    let scope = runs_named(&runs.iter().map(|(run, _)| *run).collect::<Vec<&RunSummary>>());
    let sizes: Vec<String> = runs.iter().map(|(_, comparison)| size(comparison)).collect();
    let is_one_size = sizes.iter().all(|size| *size == sizes[0]);
    let each = if sizes.len() > 1 { " each" } else { "" };
    let sized = if is_one_size { format!(" ({}{each})", sizes[0]) } else { String::new() };
    let opening = format!("On the normal cases of {scope}{sized}, {}", conclusion(question, 't'));
    let Some(judged) = judged else { return opening + "." };
    let times = Times::of_medians(&judged);
    let effect = |(_, comparison): &(&RunSummary, &Comparison)| {
        let (difference, symbol) = (times.gap(&comparison.p50), times.symbol());
        let interval = format!("95% interval {} {symbol}", difference.detail);
        let parts =
            [relative(&comparison.p50).text, interval, if is_one_size { String::new() } else { size(comparison) }];
        let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        unmeasured(comparison).unwrap_or_else(|| format!("{} {symbol} ({})", difference.text, parts.join(", ")))
    };
    let sentence = format!(
        "{opening}: {} minus {} is {}.",
        question.a,
        question.b,
        list(judged.runs.iter().map(effect), MOST_NAMED)
    );
    [sentence].into_iter().chain(caveats(question, &judged)).collect::<Vec<_>>().join(" ")
}

/// The verdict in a line, for the top of a report, with the differences and caveats under it.
pub fn answer(view: &View, question: &Question) -> Item {
    let (label, tone) = verdict_words(question.verdict());
    let notes = view.notes(question.summaries(), &[question.a, question.b], Subject::Comparison);
    let detail = question.judged().and_then(|judged| {
        let times = Times::of_medians(&judged);
        let effects = per_run(&judged, |run, comparison| {
            // The first interval says what all the brackets are.
            let what = if run.name == judged.runs[0].0.name { "95% interval " } else { "" };
            let written = times.gap(&comparison.p50);
            Some(
                unmeasured(comparison)
                    .unwrap_or_else(|| format!("{} {} ({what}{})", written.text, times.symbol(), written.detail)),
            )
        })?;
        Some(
            [format!("The difference is {effects}.")]
                .into_iter()
                .chain(caveats(question, &judged))
                .collect::<Vec<_>>()
                .join(" "),
        )
    });
    Item { tone, notes, details: detail.into_iter().collect(), ..Item::new(label, conclusion(question, 'T') + ".") }
}
