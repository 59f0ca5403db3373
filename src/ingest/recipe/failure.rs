//! Makes a record of each row, with its time and whether it failed. Any one sign of failure is enough.

use super::expected;
use super::worked::Worked;
use crate::ingest::fields::{flag, is_http_success, is_one_of};
use crate::ingest::names::{http_status, is_code_of_success, says_yes, verdict_in};
use crate::ingest::unfold::{Cell, Table, View};
use crate::phrase::list;
use crate::study::{Batch, ColumnTest, Config, Measure, Role, Status, StatusId, excerpt};
use crate::{Error, Result};

/// What one cell says of its row.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Nothing,
    Good,
    /// The row says in so many words that it succeeded.
    Vouched,
    Bad(StatusId),
    /// A status such as 404, which may be the answer that a row wanted if it vouches for itself.
    Refused(StatusId),
    /// It should say something, and is blank or has a word that is not known.
    Unclear,
}

/// Whether each row meets the condition. `None` if the table lacks its column.
pub fn meeting<'t>(table: &'t Table, test: ColumnTest<'t>) -> Option<impl Iterator<Item = bool>> {
    let view = table.view(table.find(test.column)?);
    let wanted = test.value.parse::<f64>().ok();
    Some((0..table.height()).map(move |row| match view.cell(row) {
        cell if test.value.is_empty() => cell.is_blank() == (test.relation == "="),
        cell if let Some((own, wanted)) = cell.number().zip(wanted) => test.orders(own.partial_cmp(&wanted)),
        Cell::Text(text) => test.holds(text),
        _ => test.holds(&view.text(row)),
    }))
}

fn sign_of(view: View, role: Role, row: usize, batch: &mut Batch) -> Sign {
    let (name, text, number) = (view.name(), view.text(row), view.cell(row).number());
    if view.cell(row).is_blank() {
        // A column that only speaks up for failures says nothing of the other rows.
        let is_bad = |word| says_yes(word) == Some(false);
        let only_fails = view.profile().filled() > 0 && view.profile().numbers == 0 && view.words().all(is_bad);
        return if matches!(role, Role::Success | Role::Status) && !only_fails { Sign::Unclear } else { Sign::Nothing };
    }
    let mut failed = |message: &str| {
        let status = Status::failed(batch.text(message));
        batch.status_id(status)
    };
    let says = format!("{name} is {text}");
    let is_zero = || number == Some(0.0) || is_code_of_success(&text);
    let is_http = || name.to_lowercase().contains("http") || view.profile().range.1 >= 100.0;
    match (role, flag(&text), verdict_in(&text)) {
        (Role::Error, Some(false), _) | (Role::Error, _, Some(true)) => Sign::Nothing,
        (Role::Error, ..) if is_one_of(text.trim_matches(['[', ']', '{', '}', ' ']), &["", "200"]) => Sign::Nothing,
        (Role::Error, ..) if is_zero() => Sign::Nothing,
        (Role::Error, ..) => Sign::Bad(failed(&text)),
        (Role::ErrorCount, ..) if number > Some(0.0) => Sign::Bad(failed(&format!("{name} is above 0"))),
        (Role::Ending, _, Some(false)) => Sign::Bad(failed(&says)),
        (Role::ErrorCount | Role::Ending, ..) => Sign::Nothing,
        (Role::Success, Some(true), _) | (Role::Success, _, Some(true)) => Sign::Vouched,
        (Role::Success, Some(false), _) | (Role::Success, _, Some(false)) => Sign::Bad(failed(&says)),
        (Role::Failed, Some(is_failed), _) => {
            if is_failed {
                Sign::Bad(failed(&says))
            } else {
                Sign::Good
            }
        }
        (Role::ExitCode, ..) if is_zero() => Sign::Good,
        (Role::ExitCode, ..) => Sign::Bad(failed(&format!("exit code {text}"))),
        (Role::Status, _, Some(is_good)) => {
            if is_good {
                Sign::Good
            } else {
                Sign::Bad(failed(&text))
            }
        }
        (Role::Status, ..) => match http_status(&text) {
            Some(status) if is_http_success(status) => Sign::Good,
            Some(429 | 500..) => Sign::Bad(failed(&format!("HTTP {text}"))),
            Some(_) => Sign::Refused(failed(&format!("HTTP {text}"))),
            // A request that got no reply.
            None if number.is_some_and(|code| code <= 0.0) && is_http() => Sign::Refused(failed(&says)),
            None if number.is_none() && is_one_of(&text, &["true", "yes"]) => Sign::Good,
            None if number.is_none() && is_one_of(&text, &["false", "no"]) => Sign::Bad(failed(&says)),
            None => Sign::Unclear,
        },
        _ => Sign::Unclear,
    }
}

/// What the recipe's conditions, or else the `judges`, say of each row.
fn signs_of(worked: &Worked, judges: &[(View, Role)], batch: &mut Batch) -> Result<Vec<Sign>> {
    let table = &worked.table;
    let mut signs = vec![Sign::Nothing; table.height()];
    for condition in worked.recipe.failed.iter().filter(|condition| *condition != "none") {
        let test = ColumnTest::parse(condition)?;
        let rows =
            meeting(table, test).ok_or_else(|| Error::unknown("column for `--failed`", test.column, table.names()))?;
        let status = Status::failed(batch.text(&if test.value.is_empty() {
            format!("no {}", test.column)
        } else {
            condition.clone()
        }));
        let sign = Sign::Bad(batch.status_id(status));
        signs.iter_mut().zip(rows).filter(|(_, is_met)| *is_met).for_each(|(own, _)| *own = sign);
    }
    for (view, role) in judges {
        for (sign, next) in signs.iter_mut().zip(view.map_distinct(|row| sign_of(*view, *role, row, batch))) {
            *sign = match (*sign, next) {
                (Sign::Bad(_), _) | (_, Sign::Nothing) => *sign,
                (_, Sign::Bad(_)) => next,
                (Sign::Vouched | Sign::Refused(_), _) | (Sign::Good, Sign::Unclear) => *sign,
                _ => next,
            };
        }
    }
    Ok(signs)
}

/// The table's rows as records that have a status and a time, and nothing else yet.
pub fn judge(worked: &Worked, config: &Config) -> Result<Batch> {
    let (table, mut batch) = (&worked.table, Batch::default());
    let mut judges = Vec::from_iter(worked.with_role(|role| role.tells_failure() && worked.recipe.failed.is_empty()));
    judges.sort_by_key(|(_, role)| *role);
    let read_times = || {
        let read = worked.time.as_ref().map(|time| time.reader(table));
        read.map(|read| Vec::from_iter((0..table.height()).map(|row| read(row).unwrap_or(f64::NAN))))
    };
    let (signs, times) = rayon::join(|| signs_of(worked, &judges, &mut batch), read_times);
    let (mut signs, mut times) = (signs?, times.unwrap_or_default());
    let is_wanted = wanted_rows(table, config);
    let advised = |mut error: Error, advice: Option<(&'static str, String)>| {
        if let Some(advice) = advice {
            // `--failed` replaces what was inferred, so the advice must say that as well.
            let inferred =
                judges.iter().filter(|_| advice.0 == "--failed").filter_map(|(view, role)| as_condition(*view, *role));
            let advice =
                indexmap::IndexSet::<_>::from_iter(inferred.map(|it| ("--failed", it)).chain([advice.clone()]));
            error = config.typed.advise(error, &Vec::from_iter(advice), None);
        }
        error
    };
    if let Some(row) = (0..table.height()).find(|row| signs[*row] == Sign::Unclear && is_wanted[*row]) {
        let unclear = judges.iter().find(|(view, role)| sign_of(*view, *role, row, &mut batch) == Sign::Unclear);
        let (view, role) = *unclear.unwrap_or(&judges[0]);
        let text =
            if view.cell(row).is_blank() { "blank".to_owned() } else { format!("`{}`", excerpt(&view.text(row))) };
        let values = Vec::from_iter(view.words().map(|word| format!("`{}`", excerpt(word))));
        let choice = match values.len() > 1 {
            true => format!(". It holds {}. `--failed` takes each that is a failure, or `none`", list(values, 8)),
            false => String::new(),
        };
        let error =
            Error::new(format!("`{}` is {text}, which does not say whether the row failed{choice}", view.name()));
        return Err(advised(error.at_line(table.lines[row]), as_condition(view, role).map(|it| ("--failed", it))));
    }
    if let Some(time) = &worked.time {
        let per = worked.recipe.per.as_ref().and_then(|per| table.find(per));
        let column = table.view(table.find(&time.column).unwrap_or_default());
        for row in (0..table.height()).filter(|row| times[*row].is_nan() && is_wanted[*row]) {
            let text = column.text(row);
            let is_endless = text.parse() == Ok(f64::INFINITY);
            match signs[row] {
                Sign::Bad(_) | Sign::Refused(_) => {}
                _ if is_endless || verdict_in(&text) == Some(false) => {
                    let status = Status::failed(batch.text(&if is_endless { "timed out".into() } else { text }));
                    signs[row] = Sign::Bad(batch.status_id(status));
                }
                _ => {
                    let (error, advice) = time.explain(table, row);
                    return Err(advised(error, advice));
                }
            }
        }
        for (time, count) in times.iter_mut().zip(per.into_iter().flat_map(|per| table.view(per).cells())) {
            *time /= count.number().filter(|count| *count > 0.0).unwrap_or(f64::NAN);
        }
    }
    let status =
        |sign: &Sign| if let Sign::Bad(status) | Sign::Refused(status) = sign { *status } else { StatusId::ANSWERED };
    batch.push_all(&table.lines, signs.iter().map(status));
    if let Some(time) = &worked.time {
        let columns = Vec::from_iter((time.name() != Measure::ELAPSED.name).then(|| time.name()));
        let is_batch_mean = worked.recipe.means || worked.recipe.per.is_some();
        batch.set_values(&Measure { columns, is_batch_mean, ..Measure::ELAPSED }, times);
    }
    expected::hold_to_expectations(worked, &mut batch)?;
    Ok(batch)
}

/// The condition under which this column most likely tells of a failure.
pub fn as_condition(view: View, role: Role) -> Option<String> {
    let (name, mut uses) = (view.name(), indexmap::IndexMap::<_, usize>::new());
    (0..view.height())
        .filter(|row| !view.cell(*row).is_blank())
        .for_each(|row| *uses.entry(view.text(row)).or_default() += 1);
    let is_good = |text: &str| match role {
        Role::Success => says_yes(text) == Some(true),
        Role::Status => verdict_in(text) == Some(true) || http_status(text).is_some_and(is_http_success),
        _ => flag(text) == Some(false),
    };
    let usual = uses.iter().max_by_key(|(text, uses)| (is_good(text), verdict_in(text) != Some(false), **uses));
    let usual = usual.map_or("", |(text, _)| text);
    match role {
        Role::Ending => uses.keys().find(|text| verdict_in(text) == Some(false)).map(|text| format!("{name}={text}")),
        // A blank says nothing there, and would meet a `!=`.
        Role::Failed if let Some(text) = uses.keys().find(|text| flag(text) == Some(true)) => {
            Some(format!("{name}={text}"))
        }
        Role::Failed if is_good(usual) => None,
        Role::Error if !is_good(usual) => Some(format!("{name}!=")),
        _ => (excerpt(usual) == usual).then(|| format!("{name}!={usual}")),
    }
}

/// Whether each row meets `--where`. One that does not need not make sense.
pub fn wanted_rows(table: &Table, config: &Config) -> Vec<bool> {
    let mut is_wanted = vec![true; table.height()];
    for rows in config.filters.iter().filter_map(|filter| meeting(table, ColumnTest::parse(filter).ok()?)) {
        is_wanted.iter_mut().zip(rows).for_each(|(is_wanted, is_met)| *is_wanted &= is_met);
    }
    is_wanted
}
