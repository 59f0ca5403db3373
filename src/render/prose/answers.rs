//! What else may lie behind a verdict: failures behind a score, and shorter replies behind a time.

use std::cmp::Ordering;

use super::terms::Terms;
use crate::analysis::{Comparison, Contrast, Figure, Lack, Statistic};
use crate::phrase::count;
use crate::render::notation::written;
use crate::render::view::View;
use crate::study::{Direction, Measure, MeasureId, Unit};

/// One side wrote far fewer tokens if its mean is below this share of the other's.
const FAR_FEWER: f64 = 0.75;

/// What the answers alone say of a score, where failures count as the worst.
pub struct OfAnswers {
    /// Replaces a verdict that the answers alone do not bear out.
    pub verdict: Option<String>,
    pub sentence: String,
}

fn answered(figure: &Figure) -> Figure {
    Figure { of: figure.of.answered(), ..*figure }
}

/// `None` unless it is of a score or a cost, and some of its records failed.
pub fn of_answers(view: &View, terms: &Terms, contrast: &Contrast, overall: &Comparison) -> Option<OfAnswers> {
    let Figure { measure, statistic, of } = &contrast.a;
    let measure = view.study.measure(*measure);
    let is_score_or_cost = measure.better != Direction::Unknown
        && !measure.is_pace()
        && (*statistic == Statistic::Mean || statistic.joins_runs());
    let has_failures = || contrast.sides().iter().any(|side| view.has_failures(&side.of));
    let has_no_mean = overall.lack == Some(Lack::MeanOfFailures);
    if !is_score_or_cost || of.answered_only || (overall.lack.is_some() && !has_no_mean) || !has_failures() {
        return None;
    }
    let answers =
        view.evaluator.comparison(&Contrast { a: answered(&contrast.a), b: answered(&contrast.b), ..*contrast });
    let is_own_score = |(row, value)| value > 0.0 && !view.study.table.status(row).is_full_answer();
    let has_own_score =
        |side: &Figure| side.of.runs.iter().any(|run| view.evaluator.sample(side, *run).each().any(is_own_score));
    let worst = match terms.unit {
        _ if measure.is_score() && *statistic == Statistic::Mean && contrast.sides().into_iter().any(has_own_score) => {
            "at their own score, or the worst if they have none"
        }
        Unit::Flag if measure.is_score() => "as wrong",
        _ if matches!(statistic, Statistic::Per(_)) => "as they were recorded",
        Unit::Usd => "at what they cost",
        _ => "as the worst score",
    };
    let verdict = terms.winner(overall.verdict).filter(|_| answers.verdict != overall.verdict).map(|side| {
        format!("{} does better than {} when failures count {worst}", terms.names[side], terms.names[1 - side])
    });
    let Some(([a, b], gap)) = answers.difference.map(|it| it.figures).zip(answers.headline()) else {
        return Some(OfAnswers { verdict, sentence: "They answered too little to compare the answers alone.".into() });
    };
    let figures = format!("{} against {}", written(terms.unit, a), written(terms.unit, b));
    // The share of the gap that is left without the failures.
    let left = gap.estimate.value / overall.headline()?.estimate.value;
    let finding = match terms.winner(answers.verdict) {
        Some(side) if has_no_mean => format!(", and there {} {}", terms.again[side], terms.predicate(terms.good)),
        Some(_) if answers.verdict == overall.verdict => ", which agrees".to_owned(),
        Some(side) => format!(
            ": there {} {}, so the failures make the difference",
            terms.again[side],
            terms.predicate(terms.good)
        ),
        None if verdict.is_some() && left < 0.5 => {
            ", which is inconclusive, so the failures make the difference".to_owned()
        }
        None => ", which is inconclusive".to_owned(),
    };
    let counted =
        if verdict.is_some() || has_no_mean { String::new() } else { format!("That counts failures {worst}. ") };
    let cases = if answers.left_out.iter().any(|it| it.records > 0) { ", on the cases that both answered" } else { "" };
    Some(OfAnswers { verdict, sentence: format!("{counted}Of the answers alone{cases}, it is {figures}{finding}.") })
}

/// Where the whole time is compared, and one side wrote far fewer tokens.
pub fn shorter_replies(view: &View, terms: &Terms, contrast: &Contrast) -> Option<String> {
    let (tokens, _) = view.study.measures().find(|(_, measure)| measure.name == Measure::OUTPUT_TOKENS.name)?;
    if contrast.a.measure != MeasureId::ELAPSED || !contrast.a.statistic.is_central() {
        return None;
    }
    let both = |measure, statistic| {
        let value =
            |side| view.evaluator.point(&Figure { measure, statistic, ..answered(side) }, view.study.config.quantile);
        Some([value(&contrast.a)?, value(&contrast.b)?])
    };
    let lengths = both(tokens, Statistic::Mean)?;
    let short = (0..2).find(|side| lengths[*side] < FAR_FEWER * lengths[1 - side])?;
    let each = both(MeasureId::ELAPSED, Statistic::Per(tokens))?;
    let against = |unit, values: [f64; 2]| [short, 1 - short].map(|side| written(unit, values[side])).join(" against ");
    Some(format!(
        "The replies of {} are far shorter, with a mean of {} tokens, and it took {} time for each token: {}.",
        terms.again[short],
        [short, 1 - short].map(|side| count(lengths[side].round())).join(" against "),
        match each[short].total_cmp(&each[1 - short]) {
            Ordering::Greater => "more",
            Ordering::Less => "less",
            Ordering::Equal => "the same",
        },
        against(Unit::Time, each)
    ))
}
