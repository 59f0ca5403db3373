//! What `audit` prints: one screen that can be pasted into a review, or JSON.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::check::{grounds, provisos, unread};
use super::document::{Cell, Item, Table};
use super::figures::claim_words;
use super::json::{self, each};
use super::terminal::Screen;
use super::view::View;
use crate::claims::{Audit, AuditedComparison, AuditedNumber, FigureRemark, Grounds, Marked, NumberStatus};
use crate::phrase::{count, counted, list};
use crate::study::{ClaimVerdict, Study};

/// The screen has room for this many of each. The JSON has all.
const MOST_WRONG: usize = 20;
const MOST_COMPARISONS: usize = 8;
const MOST_FIGURES: usize = 24;
const MOST_UNMATCHED: usize = 10;

pub fn screen(view: &View, file: &str, audit: &Audit, marked: Option<&Marked>) -> String {
    let mut screen = Screen::default();
    provisos(view).iter().for_each(|said| screen.warning(said));
    screen.heading(&format!("Audit of {file}"));
    screen.line(&summary(view.study, audit));
    let with = |status| Vec::from_iter(audit.numbers.iter().filter(|number| number.status == status));
    wrong(&mut screen, &with(NumberStatus::Wrong));
    comparisons(&mut screen, view.study, &audit.comparisons);
    reproduced(&mut screen, &with(NumberStatus::Reproduced));
    unmatched(&mut screen, &with(NumberStatus::Unmatched));
    for said in marked.map(|marked| marking(file, marked)).into_iter().chain(unread(view.study)) {
        screen.gap();
        screen.line(&said);
    }
    screen.finish()
}

fn summary(study: &Study, audit: &Audit) -> String {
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
    let with = |verdicts: &[ClaimVerdict]| audit.comparisons.iter().filter(|it| verdicts.contains(&it.verdict)).count();
    let verdicts = vec![
        (with(&[ClaimVerdict::Supported]), "supported"),
        (with(&[ClaimVerdict::Contradicted]), "contradicted"),
        (with(&[ClaimVerdict::Inconclusive, ClaimVerdict::InsufficientData]), "not supported"),
    ];
    match audit.comparisons.len() {
        0 if audit.has_checked() => format!("{numbers} No comparison was found to test."),
        0 => format!("{numbers} Nothing was checked."),
        all => format!("{numbers} {}: {}.", counted(all, "comparison"), tally(verdicts)),
    }
}

fn more(screen: &mut Screen, all: usize, most: usize) {
    if all > most {
        screen.line(&format!("And {} more, which --json lists.", count(all - most)));
    }
}

fn lines(lines: impl IntoIterator<Item = u32>) -> String {
    let lines = IndexSet::<u32>::from_iter(lines);
    format!("line{} {}", if lines.len() > 1 { "s" } else { "" }, list(lines, 4))
}

/// "the records give 74 s for mean(msagent)".
fn expectation(number: &AuditedNumber) -> Option<String> {
    let hint = number.hint.as_ref().map(|hint| format!(" ({} is {hint})", number.text)).unwrap_or_default();
    Some(format!("the records give {} for {}{hint}", number.given.as_ref()?, number.figure.as_ref()?))
}

fn wrong(screen: &mut Screen, numbers: &[&AuditedNumber]) {
    if !numbers.is_empty() {
        screen.heading("Wrong");
    }
    beside_the_records(screen, numbers, ", and", MOST_WRONG);
}

/// A line for each of the first `most`: what the article says, the `link`, and what the records give.
fn beside_the_records(screen: &mut Screen, numbers: &[&AuditedNumber], link: &str, most: usize) {
    for number in numbers.iter().take(most) {
        let expected = expectation(number).unwrap_or_default();
        screen.verbatim(&format!("Line {} says {}{link} {expected}", number.line, number.text));
    }
    more(screen, numbers.len(), most);
}

fn understood(comparison: &AuditedComparison) -> String {
    match comparison.grounds {
        Grounds::Words => format!("the word \"{}\"", comparison.words),
        Grounds::Figures => "the figures of both in one sentence".to_owned(),
        Grounds::Ratio => "a ratio or difference".to_owned(),
        Grounds::Bold => "the best value in bold".to_owned(),
    }
}

fn reasoning(study: &Study, comparison: &AuditedComparison) -> String {
    let (judged, modes) = (&comparison.judged, &comparison.modes);
    let opening = match (comparison.verdict, judged.verdict) {
        (ClaimVerdict::Supported, _) => "The records bear it out".to_owned(),
        (ClaimVerdict::Contradicted, _) => "The records show otherwise".to_owned(),
        (_, ClaimVerdict::Contradicted) => {
            "The records show otherwise, but the sentence may be about something else".to_owned()
        }
        _ if comparison.is_of_size => "The records cannot tell that the gap is so large".to_owned(),
        _ => format!("The records cannot tell {} from {}", modes[0], modes[1]),
    };
    format!("{opening}: {}.", grounds(study, judged))
}

fn comparisons(screen: &mut Screen, study: &Study, comparisons: &[AuditedComparison]) {
    let mut tests = IndexMap::<_, Vec<&AuditedComparison>>::new();
    comparisons.iter().for_each(|it| tests.entry((&it.judged.test, it.verdict)).or_default().push(it));
    tests.sort_by_cached_key(|(_, verdict), _| {
        (*verdict != ClaimVerdict::Contradicted, *verdict == ClaimVerdict::Supported)
    });
    if !tests.is_empty() {
        screen.heading("Comparisons");
    }
    for ((test, verdict), places) in tests.iter().take(MOST_COMPARISONS) {
        let (label, tone) = claim_words(*verdict);
        let source = format!("Read in {}, from {}.", lines(places.iter().map(|it| it.line)), understood(places[0]));
        let details = vec![format!("{source} {}", reasoning(study, places[0]))];
        screen.items(&[Item { tone, details, ..Item::new(label, *test) }]);
    }
    more(screen, tests.len(), MOST_COMPARISONS);
}

fn remark(remark: FigureRemark) -> &'static str {
    match remark {
        FigureRemark::IncludesFixtures => "It includes fixtures, which never reached the real service.",
        FigureRemark::OfFailure => "It is the time of a request that failed.",
        FigureRemark::IncludesFailures => "It counts failed requests with the times that they were recorded with.",
        FigureRemark::LeavesOutFailures => "It leaves out the requests that got no answer.",
        FigureRemark::OpenInterval => "Its interval is open: there are too few records to bound it.",
        FigureRemark::SuccessWithoutAnswer => {
            "Success means that a case went as expected. Some of these records hold no answer."
        }
        FigureRemark::IncludesInjectedFaults => "It includes faults that were injected on purpose.",
        FigureRemark::LeavesOutUnverified => "It leaves out the answers that were never cross-checked.",
        FigureRemark::RoundedToWhole => "It is 0% or 100% only by rounding.",
    }
}

fn reproduced(screen: &mut Screen, numbers: &[&AuditedNumber]) {
    let mut figures = IndexMap::<_, Vec<&AuditedNumber>>::new();
    numbers.iter().for_each(|number| figures.entry(&number.figure).or_default().push(number));
    let mut remarks = IndexSet::new();
    let row = |places: &Vec<&AuditedNumber>| {
        let first = places[0];
        let mut notes =
            Vec::from_iter(first.remarks.iter().map(|it| char::from(b'a' + remarks.insert_full(*it).0 as u8)));
        notes.sort_unstable();
        let lines = IndexSet::<_>::from_iter(places.iter().map(|it| it.line.to_string()));
        let lines = Vec::from_iter(lines.into_iter().take(3)).join(", ");
        let figure = Cell { notes, ..Cell::new(first.figure.as_deref().unwrap_or_default()) };
        vec![Cell::new(lines), Cell::new(&first.text), figure]
    };
    let rows = figures.values().take(MOST_FIGURES).map(row).collect();
    if let Some(table) = Table::new(String::new(), &["Line", "Number", "Figure"], 3, rows, "") {
        screen.heading("Reproduced");
        screen.table(Some(table));
    }
    more(screen, figures.len(), MOST_FIGURES);
    remarks.into_iter().zip('a'..).for_each(|(it, letter)| screen.line(&format!("[{letter}] {}", remark(it))));
}

fn unmatched(screen: &mut Screen, numbers: &[&AuditedNumber]) {
    if numbers.is_empty() {
        return;
    }
    screen.heading("Unmatched, which is no charge");
    let (suggested, others): (Vec<&AuditedNumber>, Vec<_>) = numbers.iter().partition(|number| number.figure.is_some());
    beside_the_records(screen, &suggested, ";", MOST_UNMATCHED);
    let mut texts = IndexMap::<&str, Vec<u32>>::new();
    others.iter().for_each(|number| texts.entry(&number.text).or_default().push(number.line));
    if !texts.is_empty() {
        let each = texts.into_iter().map(|(text, places)| format!("{text} ({})", lines(places)));
        screen.line(&format!("No figure was found for {}.", list(each, MOST_UNMATCHED)));
    }
}

fn marking(file: &str, marked: &Marked) -> String {
    let done = match marked.added {
        0 => format!("{file} got no new marker."),
        added => format!(
            "Marked {} in {file}. `report check --writeup` and `report sync` now keep them true.",
            counted(added, "number")
        ),
    };
    match marked.passed_over.len() {
        0 => done,
        left => format!(
            "{done} {} can take none ({}): a marker cannot stand in code, and needs exact rounding.",
            counted(left, "number"),
            lines(marked.passed_over.iter().copied())
        ),
    }
}

pub fn json(view: &View, file: &str, audit: &Audit, marked: Option<&Marked>, status: u8) -> String {
    let study = view.study;
    let number = |number: &AuditedNumber| {
        let is_unmatched = number.status == NumberStatus::Unmatched;
        json!({
            "line": number.line,
            "text": number.text,
            "status": number.status,
            "figure": number.figure.as_ref().filter(|_| !is_unmatched),
            "suggested": number.figure.as_ref().filter(|_| is_unmatched),
            "records_give": number.given,
            "hint": number.hint,
            "notes": each(&number.remarks, |it| remark(*it).into()),
        })
    };
    json::pretty(&json!({
        "schema_version": json::SCHEMA_VERSION,
        "status": status,
        "simulated": study.is_simulated(),
        "filters": json::filters(study),
        "article": file,
        "summary": summary(study, audit),
        "numbers": each(&audit.numbers, number),
        "comparisons": each(&audit.comparisons, |it| json!({
            "line": it.line,
            "test": it.judged.test,
            "verdict": it.verdict,
            "read_from": understood(it),
            "evidence": reasoning(study, it),
        })),
        "marked": marked.map(|marked| marked.added),
        "findings": each(&view.caveats, |caveat| json::finding(study, caveat)),
    }))
}
