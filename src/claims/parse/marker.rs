//! The grammar of a marker: a number, a claim, a table or a chart.

use super::claim::{BASES, expression};
use super::cursor::Cursor;
use super::options::options;
use crate::analysis::{Evaluator, Scope, Statistic};
use crate::claims::aliases::Alias;
use crate::claims::quantity::Convention;
use crate::claims::syntax::{Directive, Exhibit, ExhibitColumn, ExhibitKind};
use crate::claims::term::{admits, on_records, require_one_environment};
use crate::claims::unit::WrittenUnit;
use crate::study::{Class, LabelId, MeasureId, RunId};
use crate::{Error, Result};

/// A column before the table's own measure is known.
enum Wanted {
    Records,
    Statistic(Statistic, Option<MeasureId>),
    Measure(MeasureId),
}

pub fn directive(text: &str, evaluator: &Evaluator) -> Result<(Directive, Vec<Alias>)> {
    Cursor::whole(text, evaluator.study, |cursor| {
        let start = cursor.position;
        match cursor.word() {
            "claim" => claim(cursor).map(Directive::Claim),
            "table" => exhibit(cursor, evaluator, ExhibitKind::Table).map(Directive::Exhibit),
            "chart" => exhibit(cursor, evaluator, ExhibitKind::Chart { as_png: false }).map(Directive::Exhibit),
            word if matches!(word, "" | "1" | "median")
                || Statistic::named(word).is_some()
                || BASES.iter().any(|(name, _)| *name == word) =>
            {
                cursor.position = start;
                Ok(Directive::Number(expression(cursor)?, convention(cursor)?))
            }
            word => Err(Error::unknown(
                "marker",
                word,
                Statistic::names().chain(["ratio", "wins", "claim", "table", "chart"]),
            )),
        }
    })
}

fn convention(cursor: &mut Cursor) -> Result<Convention> {
    let unit = cursor.eat("in ").then(|| {
        let symbol = cursor.take_while(|letter| !letter.is_whitespace());
        WrittenUnit::named(symbol).ok_or_else(|| Error::unknown("unit", symbol, ["ns", "us", "ms", "s", "%", "MB"]))
    });
    Ok(Convention { unit: unit.transpose()?, has_decimal_comma: cursor.eat("with decimal comma") })
}

fn claim(cursor: &mut Cursor) -> Result<String> {
    cursor.expect("(")?;
    let (id, known) = (cursor.name()?, cursor.study.config.claims.iter().map(|claim| claim.id.get_ref().as_str()));
    if !known.clone().any(|known| known == id) {
        return Err(Error::unknown("[[claim]] in report.toml with the id", &id, known));
    }
    cursor.expect(")").map(|()| id)
}

fn exhibit(cursor: &mut Cursor, evaluator: &Evaluator, mut kind: ExhibitKind) -> Result<Exhibit> {
    cursor.expect("(")?;
    let (study, name) = (cursor.study, cursor.name()?);
    let (mut a, mut b, mut measure, mut class) = (None, None, None, Class::Normal);
    let (mut by, mut wanted, mut second_measure) = (Vec::new(), Vec::new(), None);
    let own = if kind == ExhibitKind::Table { "columns" } else { "format" };
    let selectors = options(cursor, &["a", "b", "measure", "class", "by", own], |cursor, key| {
        match key {
            "a" => a = Some(cursor.mode()?),
            "b" => b = Some(cursor.mode()?),
            "measure" if name == "tradeoff" => {
                let named = listed(cursor, |cursor| study.measure_named(&cursor.name_before(&[',', ')', ']'])?))?;
                let [x, y] = named[..] else { return Err(Error::new("name two measures, as in measure=[x, y]")) };
                (measure, second_measure) = (Some(x), Some(y));
            }
            "measure" => measure = Some(study.measure_named(&cursor.name()?)?),
            "class" => class = cursor.name()?.parse()?,
            "by" => by = listed(cursor, |cursor| study.group_label_named(&cursor.name_before(&[',', ')', ']'])?))?,
            "columns" => wanted = listed(cursor, column)?,
            _ => match &*cursor.name()? {
                format @ ("svg" | "png") => kind = ExhibitKind::Chart { as_png: format == "png" },
                other => return Err(Error::unknown("format", other, ["svg", "png"])),
            },
        }
        Ok(())
    });
    let conditions = selectors?.conditions;
    if a.is_some() != b.is_some() {
        return Err(Error::new("`a` and `b` go together"));
    }
    let runs: Vec<RunId> = (0..study.runs.len()).filter(|run| admits(study, &conditions, *run)).collect();
    require_one_environment(study, &runs)?;
    let column = |wanted| match wanted {
        Wanted::Records => Ok(ExhibitColumn::Records),
        Wanted::Statistic(statistic, own) => {
            let measure = own.or(measure).unwrap_or_else(|| statistic.default_measure(study));
            statistic.check(study, measure).map(|()| ExhibitColumn::Figure(statistic, measure))
        }
        Wanted::Measure(measure) => Ok(ExhibitColumn::Figure(evaluator.usual(measure), measure)),
    };
    Ok(Exhibit {
        kind,
        name,
        scope: Scope { runs, conditions: on_records(&conditions) },
        names_run: conditions.iter().any(|it| it.label == LabelId::RUN && !it.is_negated),
        pair: a.zip(b),
        measure,
        second_measure,
        class,
        by,
        columns: wanted.into_iter().map(column).collect::<Result<_>>()?,
    })
}

/// One item, or several in square brackets.
fn listed<T>(cursor: &mut Cursor, item: impl Fn(&mut Cursor) -> Result<T>) -> Result<Vec<T>> {
    let is_list = cursor.eat("[");
    let mut items = vec![item(cursor)?];
    while is_list && cursor.eat(",") {
        items.push(item(cursor)?);
    }
    if is_list { cursor.expect("]").map(|()| items) } else { Ok(items) }
}

/// `p99`, `mean(correct)`, `ttft_ms` or `n`.
fn column(cursor: &mut Cursor) -> Result<Wanted> {
    let (study, name) = (cursor.study, cursor.name_before(&[',', '(', ')', ']'])?);
    let estimated = |name: &str| Statistic::named(name).filter(|it| !it.is_descriptive());
    match (estimated(&name), study.measure_named(&name)) {
        (Some(mut statistic), _) if statistic.is_of_measure() && cursor.eat("(") => {
            cursor.eat("measure=");
            let measure = study.measure_named(&cursor.name()?)?;
            if statistic == Statistic::Mean && cursor.eat(",") {
                cursor.expect("per=")?;
                statistic = Statistic::Per(study.measure_named(&cursor.name()?)?);
            }
            cursor.expect(")").map(|()| Wanted::Statistic(statistic, Some(measure)))
        }
        (Some(statistic), _) => Ok(Wanted::Statistic(statistic, None)),
        (_, Ok(measure)) => Ok(Wanted::Measure(measure)),
        _ if name == "n" => Ok(Wanted::Records),
        _ if name.contains(' ') => Err(Error::new("several columns go in brackets, as in columns=[p50, p99]")),
        _ => {
            let estimated = Statistic::names().filter(|name| estimated(name).is_some());
            let measures = study.measures().map(|(_, measure)| &*measure.name);
            Err(Error::unknown("column", &name, estimated.chain(["n"]).chain(measures)))
        }
    }
}
