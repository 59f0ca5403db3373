//! promptfoo's `--output` as JSON or JSON Lines: a result for each test, prompt and provider.

use std::hash::Hash;

use foldhash::HashMap;
use indexmap::IndexSet;
use rust_decimal::Decimal;

use super::replies::named_score;
use crate::Result;
use crate::ingest::fields::{Field, Fields, message};
use crate::ingest::reader::{Content, Endings, Format, Recording, Source};
use crate::ingest::usage::{Bill, ModelCall, report_replayed};
use crate::study::{Direction, Measure, TimeUnit, Tokens, Traits, Unit};

pub const FORMAT: Format = Format {
    name: "promptfoo",
    recognises: |head, _| {
        head.has_keys(&["provider", "promptIdx", "testIdx"])
            || (head.has_key("results") && (head.has_key("evalId") || head.mentions("\"testPassCount\"")))
    },
    read,
};

const CORRECT: Measure = Measure::new("correct", "", Unit::Flag, Direction::Higher);

/// A prompt without a label has its whole text as one.
const LONGEST_NAME: usize = 60;

struct Answer {
    line: u32,
    /// Its row and column in promptfoo's own table.
    place: (u32, u32),
    provider_id: String,
    provider: String,
    prompt: String,
    /// The description and the variables, which a repeat of the test shares.
    test: (Option<String>, String),
    failure: Option<String>,
    /// `None` where the test asserts nothing, or the grader failed.
    grade: Option<(f64, bool)>,
    grader_failed: bool,
    named_scores: Vec<(String, f64)>,
    /// `None` for an answer that was replayed from promptfoo's cache.
    call: Option<(Option<f64>, Tokens, Option<Decimal>)>,
}

fn read(source: &mut Source) -> Result<Content> {
    let mut answers = Vec::new();
    source.each_row_in_order(|value, _| {
        let Some(results) = value.at(&["results", "results"]).or(value.at(&["results"])) else {
            answers.push(Answer::read(value)?);
            return Ok(());
        };
        results.list()?.iter().try_for_each(|result| Answer::read(&result.object()?).map(|it| answers.push(it)))
    })?;
    // They are written as they end, and were begun in this order.
    answers.sort_by_key(|answer| answer.place);
    let tests = names(&answers, "test", |answer| (&answer.test, answer.test.0.as_deref()));
    let prompts = names(&answers, "prompt", |answer| (&answer.prompt, Some(&answer.prompt)));
    let providers = provider_names(&answers);
    let compares_prompts = providers.iter().all(|it| *it == providers[0]) && prompts.iter().any(|it| *it != prompts[0]);
    let is_weighted = answers.iter().filter_map(|it| it.grade).any(|(score, passed)| score != f64::from(passed));
    let mut bill = Bill::default();
    for (place, answer) in answers.iter().enumerate() {
        let mode = if compares_prompts { &prompts[place] } else { &providers[place] };
        let mut record = source.batch.push(answer.line, answer.failure.as_deref());
        record.mode(mode).label("case", &*tests[place]).label("prompt", &*prompts[place]);
        record.measure(&Measure::SCORE, answer.grade.map(|(score, _)| score));
        record.measure(&CORRECT, answer.grade.filter(|_| is_weighted).map(|(_, passed)| f64::from(passed)));
        for (name, score) in &answer.named_scores {
            record.measure(&named_score(name), *score);
        }
        if let Some((elapsed_ms, tokens, cost_usd)) = answer.call {
            let models = vec![&*answer.provider_id, answer.provider_id.rsplit(':').next().unwrap_or_default()];
            let call = ModelCall { tokens, cost_usd, models };
            bill.charge(&[call], mode, source.context.config, record.elapsed_ms(elapsed_ms))?;
        }
    }
    report_replayed(answers.iter().filter(|it| it.call.is_none()).count(), "promptfoo", "with `--no-cache`", source);
    let mut endings = Endings::default();
    endings.not_graded = answers.iter().filter(|it| it.grader_failed).count();
    endings.report(source);
    let mode = if compares_prompts { "prompt" } else { "provider" };
    Ok(Content::Records(Recording {
        traits: Traits { cases_pair: true, ..Traits::default() },
        reading: format!("mode from `{mode}`, time from `latencyMs`, failure from a provider's error"),
        ..Recording::default()
    }))
}

/// Each answer's test or prompt goes by its own name if that is short and tells it apart, and else by its number.
fn names<'a, K: Hash + Eq + Copy>(
    answers: &'a [Answer],
    what: &str,
    of: impl Fn(&'a Answer) -> (K, Option<&'a str>),
) -> Vec<String> {
    let distinct: IndexSet<_> = answers.iter().map(&of).collect();
    let mut uses = HashMap::<_, usize>::default();
    distinct.iter().for_each(|(_, name)| *uses.entry(*name).or_default() += 1);
    let name = |thing: (K, Option<&str>)| match thing.1 {
        Some(name) if uses[&thing.1] == 1 && (1..=LONGEST_NAME).contains(&name.len()) && !name.contains('\n') => {
            name.to_owned()
        }
        _ => format!("{what} {}", distinct.get_index_of(&thing).unwrap_or_default() + 1),
    };
    answers.iter().map(|answer| name(of(answer))).collect()
}

/// One provider may be listed twice without a label, as with two temperatures. Only its column tells them apart.
fn provider_names<'a>(answers: &'a [Answer]) -> Vec<String> {
    let mut columns = HashMap::<_, IndexSet<u32>>::default();
    let name = |answer: &'a Answer| {
        let (earlier, _) = columns.entry((&answer.provider, &answer.prompt)).or_default().insert_full(answer.place.1);
        if earlier == 0 { answer.provider.clone() } else { format!("{} #{}", answer.provider, earlier + 1) }
    };
    answers.iter().map(name).collect()
}

/// promptfoo fails an assertion whose grader gave no verdict. If another one failed too, the answer is wrong anyway.
fn only_the_grader_failed(grading: &Fields) -> bool {
    let is = |field: Option<Field>, wanted| field.is_some_and(|it| it.flag().is_ok_and(|flag| flag == wanted));
    let parts = grading.list("componentResults").unwrap_or_default();
    let failed =
        Vec::from_iter(parts.iter().filter_map(|it| it.object().ok()).filter(|it| is(it.at(&["pass"]), false)));
    let is_grader_error = |part: &Fields| is(part.at(&["metadata", "graderError"]), true);
    // A set of assertions is listed beside its members.
    let mut members = failed.iter().filter(|part| part.get("componentResults").is_none()).peekable();
    is(grading.at(&["pass"]), false)
        && if members.peek().is_some() { members.all(is_grader_error) } else { is_grader_error(grading) }
}

impl Answer {
    fn read(result: &Fields) -> Result<Self> {
        let text = |path: &[&str]| Some(result.at(path)?.text().ok()?.into_owned()).filter(|text| !text.is_empty());
        let count = |name| result.at(&["response", "tokenUsage", name]).as_ref().map(Field::whole).transpose();
        let provider = result.require("provider")?.object()?;
        let provider_id = provider.require("id")?.text()?.into_owned();
        // `error` also holds the reason of a failed assertion, and a wrong answer is still an answer.
        let has_failed = match result.read("failureReason", Field::whole::<u8>)? {
            Some(reason @ 1..) => reason == 2,
            _ => result.get("error").is_some() && result.get("gradingResult").is_none(),
        };
        let is_graded = text(&["gradingResult", "reason"]).as_deref() != Some("No assertions")
            && (result.get("gradingResult").is_some()
                || result.at(&["testCase", "assert"]).is_some_and(|it| it.list().is_ok_and(|all| !all.is_empty())));
        let grading = result.read("gradingResult", Field::object)?;
        let grader_failed = !has_failed && grading.as_ref().is_some_and(only_the_grader_failed);
        let tokens = Tokens { input: count("prompt")?, output: count("completion")?, ..Tokens::default() };
        // The cost is 0 for a model whose price promptfoo does not know.
        let cost_usd = result.read("cost", Field::decimal)?.filter(|cost| !cost.is_zero());
        let elapsed_ms = result.read("latencyMs", |time| time.time_ms(TimeUnit::Milliseconds))?;
        let scores = result.read("namedScores", Field::object)?.filter(|_| !grader_failed);
        let scores = scores.map(|scores| scores.all).unwrap_or_default();
        let grade = || Ok::<_, crate::Error>((result.require("score")?.number()?, result.require("success")?.flag()?));
        Ok(Self {
            line: result.line,
            place: (result.require("testIdx")?.whole()?, result.require("promptIdx")?.whole()?),
            provider: text(&["provider", "label"]).unwrap_or_else(|| provider_id.clone()),
            provider_id,
            prompt: text(&["prompt", "label"]).unwrap_or_default(),
            test: (
                text(&["testCase", "description"]),
                result.get("vars").map(Field::written).unwrap_or_default().into(),
            ),
            failure: has_failed.then(|| message([text(&["error"])])),
            grade: (is_graded && !grader_failed).then(grade).transpose()?,
            grader_failed,
            named_scores: scores.iter().filter_map(|it| Some((it.name.to_string(), it.number().ok()?))).collect(),
            call: (text(&["response", "cached"]).as_deref() != Some("true")).then_some((elapsed_ms, tokens, cost_usd)),
        })
    }
}
