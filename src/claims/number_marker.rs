//! Holds one marked number against the records.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::aliases::Alias;
use super::pattern::pattern;
use super::quantity::{Convention, Quantity, Spotted, freshly_written};
use super::reading::Reading;
use super::syntax::Expression;
use super::unit::{Dimension, UnitKind};
use super::variants::lookalike;
use crate::analysis::{Evaluator, Lack};
use crate::phrase::{self, NO_ANSWER, OPEN, UNBOUNDED};
use crate::study::LabelId;
use crate::{Error, Result};

/// A stale number is held against this many other aliased modes.
const MOST_RIVALS: usize = 50;
/// A number that is this many times off is likelier in another unit than stale.
const UNITS_APART: f64 = 40.0;

static OTHER_CURRENCY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\p{Sc}--[$¢]]|\b(?:EUR|GBP|JPY|CNY|RMB|INR|CHF|(?i:euros?|pounds?|yen|yuan))\b"));

/// What has become of a marker. Its strings are the ones that may be shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Staleness {
    /// `hint` is another figure that gives the number as it stands.
    Number {
        was: String,
        now: String,
        hint: Option<String>,
    },
    /// The sign has changed, or a ratio has crossed 1, so the words around the number need a look.
    Reversed {
        was: String,
        now: String,
        hint: Option<String>,
    },
    /// It is a rate of success, and nothing in the records can say that one failed.
    Unfounded {
        was: String,
    },
    /// It holds text that `sync` did not write, and so never replaces.
    AuthorsText {
        last_line: u32,
    },
    Table,
    Chart,
}

/// A stretch of a marker's body, and what should stand there.
pub type Mend = (Range<usize>, String);

pub struct NumberMarker<'m> {
    pub expression: Expression,
    pub convention: Convention,
    pub body: &'m str,
}

impl NumberMarker<'_> {
    /// `None` where it holds.
    pub fn examine(self, evaluator: &Evaluator, aliases: &[Alias]) -> Result<Option<(Staleness, Option<Mend>)>> {
        let Self { expression, convention, body } = self;
        let study = evaluator.study;
        let was = study.publishable(body.trim());
        let spotted = Quantity::find(body, convention)?;
        if spotted.as_ref().is_some_and(|it| body[it.end..].contains(|letter: char| letter.is_ascii_digit())) {
            return Err(Error::new(format!("`{was}` holds more than one number; give each its own marker")));
        }
        let expression = match &spotted {
            Some(spotted) => expression.written_as(&spotted.quantity, study)?,
            None => expression,
        };
        let reading = Reading::of(evaluator, &expression, &expression.runs(study)?)
            .ok_or_else(|| Error::new(format!("the records have no figure for `{}`", expression.shown(study))))?;
        if reading.lack == Some(Lack::FailureUnknown) {
            return Ok(Some((Staleness::Unfounded { was }, None)));
        }
        // Two failed records differ by no number at all.
        let value = if reading.lack == Some(Lack::NoAnswers) { Some(f64::INFINITY) } else { reading.value() };
        let (fresh, dimension) = (reading.written(value), reading.dimension);
        if let Some(currency) = OTHER_CURRENCY.find(body).filter(|_| dimension == Dimension::Money) {
            return Err(Error::new(format!("this figure is in US dollars, and not in `{}`", currency.as_str())));
        }
        let Some(Spotted { quantity, number, end }) = spotted else {
            let range = placeholder(body)
                .ok_or_else(|| Error::new(format!("`{was}` holds no number; write one, or leave the marker empty")))?;
            let now = value.and_then(|value| first_fill(value, dimension, convention)).unwrap_or(fresh);
            let is_current = body[range.clone()] == now;
            return Ok(
                (!is_current).then(|| (Staleness::Number { was, now: now.clone(), hint: None }, Some((range, now))))
            );
        };
        if value.is_some_and(|value| quantity.matches(value, dimension)) {
            return Ok(None);
        }
        let written = quantity.value(dimension);
        // "3,000 tokens/min" must not become "50 tokens/min".
        let words = body[end..].trim_matches(|letter: char| !letter.is_alphabetic());
        let is_far_off = |value: f64| (UNITS_APART.ln()..f64::INFINITY).contains(&(value / written).abs().ln().abs());
        if quantity.unit.is_bare() && !words.is_empty() && dimension.has_units() && value.is_some_and(is_far_off) {
            let words = study.publishable(words);
            return Err(Error::new(format!("`{words}` is no unit that report knows; {}", dimension.advice())));
        }
        // Nor "2.5 Gbit/s" become "2500 Gbit/s".
        let unit = body[number.end..end].trim_matches(|letter: char| !letter.is_alphabetic());
        let may_be_scaled = quantity.unit.kind == UnitKind::Speed && unit.starts_with(['k', 'K', 'M', 'G']);
        let is_known =
            quantity.has_multiple() || (matches!(dimension, Dimension::In(_)) && quantity.unit.symbol != "/s");
        if may_be_scaled && !is_known && value.is_some_and(is_far_off) {
            let unit = study.publishable(unit);
            return Err(Error::new(format!("the records give {fresh}, and do not say that this is in `{unit}`")));
        }
        let is_anothers =
            |alias: &&Alias| value.is_some_and(|it| fits_a_rival(evaluator, &expression, **alias, written, it));
        if let Some(alias) = aliases.iter().find(is_anothers) {
            return Err(alias.refusal(study));
        }
        let hint = lookalike(evaluator, &expression, &quantity).map(|other| other.shown(study));
        let restated = value.and_then(|it| quantity.rewritten(it, dimension).zip(quantity.restated(it, dimension)));
        let (mend, now) = match restated {
            Some((digits, now)) => ((number, digits), now),
            None => ((number.start..end, fresh.clone()), fresh),
        };
        // A failed speed ranks below all others, and is still no negative number.
        let has_sign = |value: &f64| value.is_finite() || expression.against.is_some();
        Ok(Some(match value.filter(has_sign).is_some_and(|value| quantity.is_reversed_by(value, dimension)) {
            true => (Staleness::Reversed { was, now, hint }, None),
            false => (Staleness::Number { was, now, hint }, Some(mend)),
        }))
    }
}

/// Where a number belongs in a body that has none. An author's own words are never overwritten.
fn placeholder(body: &str) -> Option<Range<usize>> {
    let is_dress = |letter: char| letter.is_whitespace() || matches!(letter, '*' | '_');
    let (start, word) = (body.len() - body.trim_start_matches(is_dress).len(), body.trim_matches(is_dress));
    ["", NO_ANSWER, OPEN, UNBOUNDED, "TODO", "TBD", "?", "…", "..."]
        .contains(&word)
        .then_some(start..start + word.len())
}

/// What fills an empty marker: digits that suit the value, rounded as they will be checked.
fn first_fill(value: f64, dimension: Dimension, convention: Convention) -> Option<String> {
    let mut text = match convention.unit.filter(|_| value.is_finite()) {
        Some(unit) => phrase::number(value / f64::try_from(unit.size_in(dimension)?).ok()?),
        None => value.is_finite().then(|| freshly_written(value, dimension))?,
    };
    if convention.has_decimal_comma {
        text = text.replace(',', "").replace('.', ",");
    }
    let Spotted { quantity, number, .. } = Quantity::find(&text, convention).ok()??;
    text.replace_range(number, &quantity.rewritten(value, dimension)?);
    Some(text)
}

/// Whether a stale number lies far nearer to the figure of another aliased mode, as it does once aliases have shifted.
fn fits_a_rival(evaluator: &Evaluator, expression: &Expression, alias: Alias, written: f64, value: f64) -> bool {
    let study = evaluator.study;
    let rivals =
        study.modes().filter(|mode| alias.label == LabelId::MODE && *mode != alias.text && study.is_alias(*mode));
    rivals.take(MOST_RIVALS).any(|rival| {
        let swapped = expression.changed(|term| match term.mode {
            mode if mode == alias.text => term.mode = rival,
            mode if mode == rival => term.mode = alias.text,
            _ => {}
        });
        let theirs = swapped.runs(study).ok().and_then(|runs| Reading::of(evaluator, &swapped, &runs)?.value());
        theirs.is_some_and(|theirs| 2.0 * (theirs - written).abs() < (value - written).abs())
    })
}
