//! The grammar of figures, and of the tests on them.

use super::cursor::Cursor;
use super::options::options;
use crate::analysis::Statistic;
use crate::claims::aliases::Alias;
use crate::claims::quantity::{Convention, Quantity};
use crate::claims::syntax::{Basis, Demand, Expression, FigurePart, Form, Relation, Test};
use crate::claims::term::{Definition, EVERY_MODE, Term, is_of_runs, rule_name};
use crate::claims::unit::Dimension;
use crate::stats::Rule;
use crate::study::{Class, Condition, LabelId, Study, Text};
use crate::{Error, Result};

/// Each sign, whether it means "below", and whether it allows "equal". A longer sign comes before its start.
const RELATIONS: [(&str, bool, bool); 6] = [
    ("<=", true, true),
    (">=", false, true),
    ("≤", true, true),
    ("≥", false, true),
    ("<", true, false),
    (">", false, false),
];

const NO_INTERVAL: &str = "this figure has no interval; compare a percentile or the mean, or write ratio(a, b)";

/// The figures of two modes that are written as one call.
pub const BASES: [(&str, Basis); 2] = [("ratio", Basis::LikeForLike), ("wins", Basis::Wins)];

pub fn test(text: &str, study: &Study) -> Result<(Test, Vec<Alias>)> {
    Cursor::whole(text, study, whole_test)
}

fn statistic(word: &str) -> Result<Statistic> {
    Statistic::named(word).ok_or_else(|| match word {
        "" => Error::new("expected a figure, such as p50(verified)"),
        "median" => Error::unknown("figure", word, ["p50"]),
        _ if word.starts_with("pass") => Error::new("write the number of tries, as in pass@4 or pass^4"),
        "avg" | "average" => Error::unknown("figure", word, ["mean"]),
        _ => Error::unknown("figure", word, Statistic::names().chain(BASES.map(|(name, _)| name))),
    })
}

fn term(cursor: &mut Cursor) -> Result<Term> {
    let definition = Definition::plain(cursor.study, statistic(cursor.word())?);
    cursor.expect("(")?;
    let is_every_mode =
        cursor.rest().strip_prefix(EVERY_MODE).is_some_and(|rest| rest.trim_start().starts_with([',', ')']))
            && cursor.study.mode_named(EVERY_MODE).is_err()
            && cursor.eat(EVERY_MODE);
    let mode = if is_every_mode { cursor.study.every_mode } else { cursor.mode()? };
    // In a study with a label `per`, that option selects by it.
    let (keys, has_label_per) =
        (["class", "of", "measure", "quantile", "per"], cursor.study.label_named("per").is_ok());
    with_options(cursor, definition, mode, if has_label_per { &keys[..4] } else { &keys })
}

/// `ratio(a, b)` or `wins(a, b)`, if one comes next. Their options hold for both modes.
fn pair(cursor: &mut Cursor) -> Result<Option<(Basis, [Term; 2])>> {
    let start = cursor.position;
    let word = cursor.word();
    let Some((_, basis)) = BASES.into_iter().find(|(name, _)| *name == word) else {
        cursor.position = start;
        return Ok(None);
    };
    cursor.expect("(")?;
    let first = cursor.mode()?;
    cursor.expect(",").map_err(|_| Error::new(format!("`{word}` takes two modes, as in {word}(new, old)")))?;
    let second = cursor.mode()?;
    if first == second {
        return Err(Error::new("name two different modes"));
    }
    let mut a =
        with_options(cursor, Definition::plain(cursor.study, Statistic::P50), first, &["class", "of", "measure"])?;
    a.definition.statistic = Statistic::usual(cursor.study.measure(a.definition.measure));
    let b = Term { mode: second, ..a.clone() };
    Ok(Some((basis, [a, b])))
}

fn with_options(cursor: &mut Cursor, mut definition: Definition, mode: Text, keys: &[&str]) -> Result<Term> {
    let selectors = options(cursor, keys, |cursor, key| {
        match (key, &*cursor.name()?) {
            ("class", class) => definition.class = class.parse()?,
            _ if !definition.statistic.is_of_measure() => {
                return Err(Error::new(format!("`{key}` is for percentiles and means")));
            }
            ("measure", name) => definition.measure = cursor.study.measure_named(name)?,
            ("per", name) if definition.statistic == Statistic::Mean => {
                definition.statistic = Statistic::Per(cursor.study.measure_named(name)?);
            }
            ("per", _) => return Err(Error::new("`per` is for a mean, as in mean(a, measure=cost_usd, per=correct)")),
            ("of", "answered") => definition.answered_only = true,
            ("of", other) => return Err(Error::unknown("choice for `of`", other, ["answered"])),
            (_, name) => {
                let rules = [Rule::NearestRank, Rule::Linear];
                let rule = rules.into_iter().find(|rule| rule_name(*rule) == name);
                definition.rule = rule.ok_or_else(|| Error::unknown("rule", name, rules.map(rule_name)))?;
            }
        }
        Ok(())
    })?;
    definition.statistic.check(cursor.study, definition.measure)?;
    Ok(Term { definition, mode, conditions: selectors.conditions, joins_runs: selectors.joins_runs })
}

/// The second term of a difference, a ratio or a comparison.
fn partner(cursor: &mut Cursor, first: &mut Term) -> Result<Term> {
    cursor.rest();
    let start = cursor.position;
    let mut second = term(cursor)?;
    cursor.token_start = start;
    let (ours, theirs) = (first.conditions.clone(), second.conditions.clone());
    inherit(cursor.study, first, &theirs);
    inherit(cursor.study, &mut second, &ours);
    first.joins_runs |= second.joins_runs;
    let environment = |term: &Term| term.conditions.iter().find(|it| it.label == LabelId::ENVIRONMENT).cloned();
    let (a, b) = (first.definition, second.definition);
    let clash = match () {
        _ if a.statistic != b.statistic => "both sides must be the same figure",
        _ if a.measure != b.measure => "both sides must have the same `measure`",
        _ if a != b => "both sides must have the same `class`, `of` and `quantile`",
        _ if a.statistic.is_descriptive() && !matches!(a.statistic, Statistic::Geomean | Statistic::SuiteTotal) => {
            NO_INTERVAL
        }
        _ if first.mode != second.mode && [first.mode, second.mode].contains(&cursor.study.every_mode) => {
            "`*` holds the other side's records too; name two modes"
        }
        _ if environment(first) != environment(&second) => "no figure mixes two environments",
        _ if first.mode == second.mode
            && first.conditions.iter().all(|it| second.conditions.contains(it))
            && first.conditions.len() == second.conditions.len() =>
        {
            "both sides are the same records; name two modes, or give each side its own run or label"
        }
        _ => return Ok(second),
    };
    Err(Error::new(clash))
}

/// What only the other side selects by holds for this one too, unless this mode has no such label.
fn inherit(study: &Study, term: &mut Term, others: &[Condition]) {
    let mode = term.mode;
    let has = |label: LabelId| {
        let mut rows =
            study.runs_with(mode).filter_map(|run| study.records(run, mode)).flat_map(|it| it.rows(Class::All));
        is_of_runs(label) || mode == study.every_mode || rows.any(|row| study.raw_label(label, *row).is_some())
    };
    let is_open = |label: LabelId| {
        // A side that names its run has named its phase.
        !term.conditions.iter().any(|own| own.label == label || (own.label, label) == (LabelId::RUN, LabelId::PHASE))
    };
    let inherited: Vec<Condition> = others.iter().filter(|it| is_open(it.label) && has(it.label)).cloned().collect();
    term.conditions.extend(inherited);
}

fn eat_minus(cursor: &mut Cursor) -> bool {
    cursor.eat("-") || cursor.eat("−")
}

pub fn expression(cursor: &mut Cursor) -> Result<Expression> {
    let is_bracketed = cursor.eat("(");
    let is_saving = cursor.eat("1");
    if is_saving && !eat_minus(cursor) {
        return Err(Error::new("expected `-`, as in 1 - p50(new) / p50(old)"));
    }
    let (basis, mut term, mut divisor) = match pair(cursor)? {
        Some((basis, [a, b])) => (basis, a, Some(b)),
        None => (Basis::Pooled, term(cursor)?, None),
    };
    if divisor.is_none() && cursor.eat("/") {
        if term.definition.statistic == Statistic::Failed {
            return Err(Error::new("two shares of failures have a difference, and no ratio"));
        }
        divisor = Some(partner(cursor, &mut term)?);
    }
    let against = match divisor {
        Some(_) if is_saving && basis == Basis::Wins => {
            return Err(Error::new("for the cells lost, swap the two modes"));
        }
        Some(other) if is_saving => Some((Form::Saving, other)),
        Some(other) if basis != Basis::Wins && eat_minus(cursor) => {
            cursor.expect("1").map(|()| Some((Form::Change, other)))?
        }
        Some(other) => Some((Form::Ratio, other)),
        None if is_saving => return Err(Error::new("expected `/`, as in 1 - p50(new) / p50(old)")),
        None => {
            eat_minus(cursor).then(|| partner(cursor, &mut term)).transpose()?.map(|other| (Form::Difference, other))
        }
    };
    if is_bracketed {
        cursor.expect(")")?;
    }
    let whole = Expression { term, against, basis, part: None };
    let part = cursor.eat(".").then(|| cursor.word().parse()).transpose()?;
    if part == Some(FigurePart::K) && !matches!(whole.dimension(cursor.study), Dimension::Rate | Dimension::Share) {
        return Err(Error::new("only a rate has a `k`; the parts of this figure are lo, hi and n"));
    }
    Ok(Expression { part, ..whole })
}

/// Reads the number that a figure is held to, which also settles whether a difference is in per cent.
fn quantity(cursor: &mut Cursor, expression: &mut Expression) -> Result<Quantity> {
    let spotted = Quantity::at(cursor.rest(), 0, Convention::default())?;
    let spotted = spotted.ok_or_else(|| Error::new("expected a number"))?;
    cursor.position += spotted.end;
    *expression = expression.clone().written_as(&spotted.quantity, cursor.study)?;
    if expression.term.definition.statistic == Statistic::Failed && expression.form() == Some(Form::Change) {
        return Err(Error::new("two shares of failures differ by points, as in `2 points`"));
    }
    Ok(spotted.quantity)
}

fn whole_test(cursor: &mut Cursor) -> Result<Test> {
    let mut expression = expression(cursor)?;
    let is_single = expression.lone_term().is_some();
    let demand = if cursor.eat("==") || cursor.eat("=") {
        Demand::Equals(quantity(cursor, &mut expression)?)
    } else if is_single && cursor.eat("~") {
        expression.against = Some((Form::Difference, partner(cursor, &mut expression.term)?));
        cursor.expect("within")?;
        let margin = quantity(cursor, &mut expression)?;
        if margin.bare() <= 0.0 {
            return Err(Error::new("a margin is positive, as in `within 10%`"));
        }
        Demand::Alike(margin)
    } else {
        let found = RELATIONS.into_iter().find(|(token, ..)| cursor.eat(token));
        let (_, is_below, or_equal) = found.ok_or_else(|| Error::new("expected =, <, <=, >, >= or ~"))?;
        let relation = Relation { is_below, or_equal };
        if is_single && cursor.rest().starts_with(char::is_alphabetic) {
            expression.against = Some((Form::Difference, partner(cursor, &mut expression.term)?));
            Demand::Ordered(relation)
        } else {
            Demand::Bounded(relation, quantity(cursor, &mut expression)?)
        }
    };
    let is_bare_quotient = expression.against.is_some() && expression.term.definition.statistic.is_descriptive();
    if is_bare_quotient && !matches!(demand, Demand::Equals(_)) {
        return Err(Error::new(NO_INTERVAL));
    }
    Ok(Test { expression, demand })
}
