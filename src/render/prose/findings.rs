//! Findings in words: what each code means, said once, and then where it was found.

use indexmap::IndexMap;

use crate::analysis::{Code, Finding};
use crate::phrase::{count, list};
use crate::render::document::Item;
use crate::render::view::View;

/// Of one code, in a page or the terminal. `summary.json` has them all.
const MOST_MESSAGES: usize = 8;

pub fn meaning(code: Code) -> &'static str {
    match code {
        Code::SuccessMismatch => "A record's own success flag is not borne out.",
        Code::AgreementMismatch => "A recorded agreement is not borne out by its amounts.",
        Code::SummaryMismatch => "A harness's own summary is not borne out by its records.",
        Code::PolicyViolation => "The coordinator broke its failure policy.",
        Code::FixtureInHostedRun => "A hosted run did not call the real service throughout.",
        Code::FixtureLatency => "Some times are those of in-process stand-ins, not of a real service.",
        Code::PercentileIsFailure => "A figure that reads as the time of an answer is the time of a failure.",
        Code::UnverifiedQuotes => "Agreement speaks only of the quotes that were compared.",
        Code::ProtocolVersion => "The two sides seem to speak different versions of A2A.",
        Code::LoopbackEndpoint => "The remote leg's times may hold no real network.",
        Code::FixedOrder => {
            "A mode that always runs later may gain from warm caches and connections, or lose to rate limits."
        }
        Code::SerialDependence => "Slow records came together, so they say less than as many independent ones would.",
        Code::SmokeOnly => "A run is too small to be a distribution.",
        Code::SkippedInput => "Some input was left out.",
    }
}

/// Each distinct message once, led by the runs that it is true of.
pub fn said_once<'f>(view: &View, findings: impl IntoIterator<Item = &'f Finding>) -> Vec<String> {
    let mut by_message = IndexMap::<&str, Vec<&Finding>>::new();
    for finding in findings {
        by_message.entry(&finding.message).or_default().push(finding);
    }
    let say = |(message, alike): (&&str, &Vec<&Finding>)| {
        let runs: Vec<&String> = alike.iter().filter_map(|finding| finding.run.as_ref()).collect();
        let place = match (&alike[..], &alike[0].places[..]) {
            ([finding], [(file, line)]) if finding.records == 1 => format!(" See {file}:{line}."),
            ([finding], [(file, line), ..]) if finding.code <= Code::PolicyViolation => {
                format!(" The first is {file}:{line}.")
            }
            _ => String::new(),
        };
        if runs.is_empty() || view.summary.runs.len() == 1 {
            format!("{message}{place}")
        } else {
            format!("In {}: {message}{place}", list(runs, 3))
        }
    };
    let mut said: Vec<String> = by_message.iter().take(MOST_MESSAGES).map(say).collect();
    if by_message.len() > MOST_MESSAGES {
        said.push(format!("summary.json lists {} more.", count(by_message.len() - MOST_MESSAGES)));
    }
    said
}

/// One item a code, led by the letter that figures refer to it by.
pub fn items(view: &View) -> Vec<Item> {
    let item = |code: &Code| {
        let letter = view.letter(*code);
        let details = said_once(view, view.summary.findings.iter().filter(|finding| finding.code == *code));
        Item { id: format!("finding-{letter}"), details, ..Item::new(format!("{letter}. {code}"), meaning(*code)) }
    };
    view.codes.iter().map(item).collect()
}
