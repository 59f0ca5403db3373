//! Gives the records their labels and measures, a column at a time.

use std::borrow::Cow;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::amounts::{common_unit, unit_columns, unit_in_cells, value_in};
use super::failure::meeting;
use super::start::{instant_in, scale_of};
use super::time::{MONTH_MS, has_units, with_unit};
use super::worked::{Use, Worked};
use crate::ingest::fields::{Field, NumberStyle, Value, flag, is_same_name};
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, meaning_of, measure_named, says_yes};
use crate::ingest::reader::{FileNotice, WARM_UP};
use crate::ingest::unfold::{Cell, View, digest};
use crate::study::{
    Batch, ColumnTest, Config, Direction, LabelId, LabelKind, MET, Measure, Role, Row, TimeUnit, Tokens, Traits, Unit,
    excerpt,
};
use crate::{Error, Result};

/// A longer text is the work itself, and no name for it.
const LONGEST_NAME: usize = 80;

/// A column that is named like one of our labels, and is not that label, goes by another name.
pub fn label_name(column: &str) -> Cow<'_, str> {
    let is_ours = |ours: &&str| is_same_name(column, ours);
    match ["run", "environment", "phase", "mode", "class", "case", "elapsed_ms", "model"].into_iter().find(is_ours) {
        Some("run") => "repeat".into(),
        Some("model") => "model".into(),
        Some(ours) => format!("recorded_{ours}").into(),
        None => column.into(),
    }
}

/// `note` for `pigeon note`, in the mode `pigeon`.
pub fn without_mode(value: &str, mode: &str) -> Option<String> {
    let (before, after) = value.split_once(mode)?;
    let is_joint = |letter: char| !letter.is_alphanumeric();
    let is_whole = before.chars().next_back().is_none_or(is_joint) && after.chars().next().is_none_or(is_joint);
    let rest = format!("{}{after}", before.trim_end_matches(is_joint));
    Some(rest.trim_start_matches(is_joint).to_owned()).filter(|rest| is_whole && !rest.is_empty())
}

fn kind_of(role: Role) -> Option<LabelKind> {
    Some(match role {
        Role::Group => LabelKind::Setting,
        Role::Work => LabelKind::Work,
        Role::Detail | Role::Status | Role::ExitCode | Role::Ending => LabelKind::Detail,
        Role::Id => LabelKind::Unique,
        _ => return None,
    })
}

/// `batch` has a record for each row. `modes` are theirs where no column names one.
pub fn fill(worked: &Worked, config: &Config, modes: &str, batch: &mut Batch) -> Result<Vec<FileNotice>> {
    let mut columns = Vec::from_iter(worked.table.views().zip(&worked.uses));
    columns.retain(|(view, _)| view.profile().filled() > 0 || view.cells().any(|cell| cell != Cell::Blank));
    let mut numbers = Batch::default();
    let (labelled, notices) = rayon::join(
        || set_labels(&columns, worked, config, modes, batch),
        || set_numbers(&columns, worked, &mut numbers),
    );
    batch.take_numbers(numbers);
    labelled.and(notices)
}

fn set_numbers(columns: &[(View, &Use)], worked: &Worked, batch: &mut Batch) -> Result<Vec<FileNotice>> {
    let mut notices = Vec::new();
    for (view, it) in columns.iter().filter(|(view, _)| view.profile().filled() > 0) {
        match it.role {
            Some(Role::StartedAt) => set_starts(*view, worked, batch)?,
            Some(role @ (Role::InputTokens | Role::OutputTokens | Role::CostUsd)) => {
                set_usage(*view, role, worked, batch)?
            }
            Some(Role::Measure | Role::Lower | Role::Higher) => notices.extend(set_measure(*view, it, worked, batch)),
            _ => {}
        }
    }
    Ok(notices)
}

fn set_labels(
    columns: &[(View, &Use)],
    worked: &Worked,
    config: &Config,
    modes: &str,
    batch: &mut Batch,
) -> Result<()> {
    for (view, it) in columns.iter().filter(|(_, it)| it.role == Some(Role::Mode)) {
        set_label(*view, it, LabelId::MODE, batch);
    }
    // Rows without a mode must stay so, if a filter is to leave them out.
    if worked.first_as(Role::Mode).is_none_or(|view| !config.leaves_out_blank(view.name())) {
        batch.fill_label(LabelId::MODE, modes);
    }
    for (view, it) in columns.iter().copied() {
        let role = it.role.unwrap_or(Role::Ignored);
        match role {
            Role::Case => set_label(view, it, LabelId::CASE, batch),
            Role::Run => set_label(view, it, LabelId::RUN, batch),
            Role::Environment => set_label(view, it, LabelId::ENVIRONMENT, batch),
            Role::Phase => set_label(view, it, LabelId::PHASE, batch),
            Role::StartedAt => {
                let starts_are_relative = worked.builtin.is_some_and(|tool| tool.starts_are_relative);
                let starts_only_order = scale_of(view).1 && !starts_are_relative;
                batch.describe_all(Traits { starts_only_order, starts_are_relative, ..Traits::default() })
            }
            Role::WarmUp | Role::Simulated => set_flags(view, role, worked, batch)?,
            _ => {}
        }
        if let Some(kind) = it.also.or(kind_of(role)) {
            let label = batch.label_id(&label_name(view.name()), kind);
            set_label(view, it, label, batch);
        }
        if it.marks_presence {
            let label = batch.label_id(&format!("has_{}", view.name()), LabelKind::Work);
            let texts = ["false", "true"].map(|text| batch.text(text));
            batch.set_labels(
                label,
                view.cells().map(|cell| Some(texts[usize::from(!cell.is_blank())]).into()).collect(),
            );
        }
    }
    for filter in &config.filters {
        let test = ColumnTest::parse(filter)?;
        let is_of_label = batch.label_ids().any(|label| batch.label_name(label).eq_ignore_ascii_case(test.column));
        if let Some(rows) = meeting(&worked.table, test).filter(|_| test.is_range() || !is_of_label) {
            let (label, texts) = (batch.label_id(filter, LabelKind::Detail), ["false", MET].map(|it| batch.text(it)));
            batch.set_labels(label, rows.map(|is_met| Some(texts[usize::from(is_met)]).into()).collect());
        }
    }
    Ok(())
}

fn set_label(view: View, it: &Use, label: LabelId, batch: &mut Batch) {
    if batch.kind(label) == LabelKind::Unique {
        let rows = (0..batch.len()).filter(|row| view.cell(*row) != Cell::Blank);
        return rows.for_each(|row| _ = batch.record(row as Row).set_unique(label, &view.text(row)));
    }
    // A case is published, so a long prompt goes by a digest.
    let is_private = it.role != Some(Role::Mode) && Name::of(view.name()).is_of(Hint::Piece);
    let is_of_runs = [LabelId::ENVIRONMENT, LabelId::PHASE].contains(&label);
    let texts = view.map_distinct(|row| {
        let text = match view.cell(row) {
            Cell::Blank | Cell::Text("NaN") => return None,
            cell if is_of_runs && cell.is_blank() => return None,
            Cell::Decimal(number, _) if it.is_whole => number.to_string().into(),
            Cell::Text(text) if is_private && text.len() > LONGEST_NAME => digest(text).into(),
            _ => view.text(row),
        };
        let mode = batch.label_text(LabelId::MODE, row as Row).filter(|_| it.names_mode);
        let bare = mode.and_then(|mode| without_mode(&text, mode));
        Some(batch.text(bare.as_deref().unwrap_or(&text)))
    });
    let texts = texts.map(Into::into).collect();
    batch.set_labels(label, texts);
}

fn field<'t>(view: View<'t>, text: &'t str, line: u32) -> Field<'t> {
    Field { name: view.name().into(), line, value: Value::Cell(text, NumberStyle::Undecided) }
}

/// The first cell that is text, and says something.
fn first_word(view: View) -> Option<usize> {
    view.profile().words.first()?;
    view.cells().position(|cell| matches!(cell, Cell::Text(_)) && !cell.is_blank() && cell.number().is_none())
}

fn set_starts(view: View, worked: &Worked, batch: &mut Batch) -> Result<()> {
    if let Some(row) = first_word(view) {
        let wanted =
            "a time like 2026-07-28T17:45:26Z; to pass over a column, give it the role \"ignored\" in report.toml";
        return Err(field(view, &view.text(row), worked.table.lines[row]).refuse(wanted));
    }
    let (scale, _) = scale_of(view);
    batch.set_starts(view.cells().map(|cell| instant_in(cell, scale)));
    Ok(())
}

fn set_flags(view: View, role: Role, worked: &Worked, batch: &mut Batch) -> Result<()> {
    let flags = view.map_distinct(|row| if view.cell(row).is_blank() { Some(false) } else { flag(&view.text(row)) });
    let mut traits = Vec::new();
    for (row, is_set) in flags.enumerate() {
        match is_set.ok_or_else(|| field(view, &view.text(row), worked.table.lines[row]).refuse("true or false"))? {
            simulated if role == Role::Simulated => {
                traits.push((row as Row, Traits { simulated, ..batch.traits(row as Row) }))
            }
            true => _ = batch.record(row as Row).label(WARM_UP, WARM_UP),
            false => {}
        }
    }
    traits.into_iter().for_each(|(row, traits)| batch.describe_from(row, traits));
    Ok(())
}

fn set_usage(view: View, role: Role, worked: &Worked, batch: &mut Batch) -> Result<()> {
    let (profile, is_cost) = (view.profile(), role == Role::CostUsd);
    let number = |cell: Cell| match cell {
        Cell::Text(text) if is_cost => cell.number().or_else(|| value_in(text, &Measure::COST)),
        _ => cell.number(),
    };
    let is_wrong =
        |cell: Cell| !cell.is_blank() && number(cell).is_none_or(|it| it < 0.0 || (!is_cost && it.fract() != 0.0));
    let may_be_wrong = profile.texts() > 0 || profile.range.0 < 0.0 || profile.fractions > 0;
    if let Some(row) = may_be_wrong.then(|| view.cells().position(is_wrong)).flatten() {
        let wanted = if is_cost { "a number, and a cost cannot be negative" } else { "a whole number in range" };
        return Err(field(view, &view.text(row), worked.table.lines[row]).refuse(wanted));
    }
    let measure = match role {
        Role::InputTokens => Measure::INPUT_TOKENS,
        Role::OutputTokens => Measure::OUTPUT_TOKENS,
        _ => Measure::COST,
    };
    let columns = Vec::from_iter((view.name() != measure.name).then(|| view.name().to_owned()));
    batch.set_values(
        &Measure { columns, ..measure },
        view.cells().map(|cell| number(cell).unwrap_or(f64::NAN)).collect(),
    );
    // A float holds any 15 digits, and a cell with more keeps them in its text.
    let is_long = |cell: Cell| matches!(cell, Cell::Decimal(_, 0)) || cell.number() >= Some(1e12);
    for row in (0..view.height()).take_while(|_| is_cost).filter(|row| is_long(view.cell(*row))) {
        let text = view.text(row);
        let cost =
            Field { value: Value::Cell(&text, NumberStyle::Plain), ..field(view, &text, worked.table.lines[row]) };
        let amount: Decimal = cost.decimal().or_else(|_| field(view, &text, cost.line).decimal())?;
        batch.record(row as Row).amount(&Measure::COST, amount);
    }
    Ok(())
}

fn set_measure(view: View, it: &Use, worked: &Worked, batch: &mut Batch) -> Option<FileNotice> {
    let name = label_name(view.name());
    let time = |unit| (measure_named(&name, Unit::Time, Direction::Lower), unit);
    // One `--unit` is for all columns. Where each value would be over an hour and some over a month, this has another.
    let (least, most) = view.profile().range;
    let may_be_in = |unit: TimeUnit| unit.to_ms(least) < 3600e3 || unit.to_ms(most) < MONTH_MS;
    let (mut measure, unit) = match meaning_of(&name) {
        // A built-in recipe gives a time our name for it, whatever the tool's unit.
        NameMeaning::Time(_, unit) => time(worked.builtin.and(worked.recipe.unit).or(Some(unit))),
        _ if has_units(view) => time(None),
        _ if worked.recipe.unit.is_some_and(may_be_in) && TimeName::of(&name).is_some() => time(worked.recipe.unit),
        NameMeaning::Measure(measure) => (measure, None),
        _ => (Measure::named(&name, Unit::Number, Direction::Unknown), None),
    };
    measure.better = match it.role {
        Some(Role::Lower) => Direction::Lower,
        Some(Role::Higher) => Direction::Higher,
        _ => measure.better,
    };
    let is_grade = it.role == Some(Role::Higher) && view.words().all(|word| says_yes(word).is_some());
    if (it.is_flag || is_grade) && measure.unit == Unit::Number && view.profile().numbers == 0 {
        measure.unit = Unit::Flag;
    }
    let is_time = measure.unit == Unit::Time;
    let shown = if is_time { None } else { unit_in_cells(view) };
    measure.unit = shown.unwrap_or(measure.unit);
    let value = |cell: Cell| match cell {
        Cell::Text(text) if shown.is_some() => value_in(text, &measure),
        // Among numbers with a unit, one without may be in any.
        cell if shown.is_some() => cell.number().filter(|number| *number == 0.0),
        Cell::Duration(ns) => Some(TimeUnit::Nanoseconds.to_ms(ns as f64)),
        cell if let Some(number) = cell.number() => Some(unit.map_or(number, |unit| unit.to_ms(number))),
        Cell::Text(text) if is_time => with_unit(text).map(|(time, unit)| unit.to_ms(time)),
        Cell::Text(text) if is_grade => says_yes(text).map(f64::from),
        // A whole number of over 18 digits is kept as text.
        Cell::Text(text) => flag(text).map(f64::from).or_else(|| text.parse::<i128>().ok().map(|it| it as f64)),
        _ => None,
    };
    let mut values = Vec::from_iter(view.cells().map(|cell| value(cell).unwrap_or(f64::NAN) + 0.0));
    // A value that stands for failure, such as a score of -1, is no measurement.
    let tests = worked.recipe.failed.iter().filter_map(|condition| ColumnTest::parse(condition).ok());
    for test in tests.filter(|test| test.relation == "=" && is_same_name(test.column, view.name())) {
        let rows = values.iter_mut().zip(meeting(&worked.table, test).into_iter().flatten());
        rows.filter(|(_, is_met)| *is_met).for_each(|(value, _)| *value = f64::NAN);
    }
    let mut read_as = measure.clone();
    if it.has_mixed_units
        && !is_time
        && let Some(place) = unit_columns(view.name(), true).find_map(|name| worked.table.find(&name))
    {
        let units = worked.table.view(place);
        let Some((unit, worths)) = common_unit(units) else {
            let sentence = format!("`{name}` is left out, since `{}` gives it in several units.", units.name());
            return Some(FileNotice::finding("unread_values", view.profile().filled(), sentence));
        };
        values.iter_mut().zip(worths).for_each(|(value, worth)| *value *= worth);
        read_as.unit = unit;
    }
    batch.set_values(&read_as, values);
    let is_unread = |row: &usize| !view.cell(*row).is_blank() && value(view.cell(*row)).is_none();
    let unread = Vec::from_iter((0..view.height()).take_while(|_| view.profile().texts() > 0).filter(is_unread));
    unread.first().map(|row| {
        let (count, text, line) = (unread.len(), excerpt(&view.text(*row)), worked.table.lines[*row]);
        let sentence = format!(
            "`{name}` holds no number in {count} of its rows, such as `{text}` on line {line}. \
             Its figures leave those rows out."
        );
        FileNotice::finding("unread_values", count, sentence)
    })
}

/// Gives a cost to each record that has tokens and none of its own.
pub fn price(batch: &mut Batch, config: &Config) -> Result<()> {
    let [input, output] = [Measure::INPUT_TOKENS, Measure::OUTPUT_TOKENS].map(|it| batch.measure_called(&it.name));
    if config.prices.is_empty() || input.or(output).is_none() {
        return Ok(());
    }
    let (cost, model) = (batch.measure_id(&Measure::COST), batch.label_called("model"));
    for row in 0..batch.len() as Row {
        let [input, output] = [input, output].map(|measure| batch.value(measure?, row)?.to_u64());
        let text = |label: Option<LabelId>| batch.label_text(label?, row);
        if batch.value(cost, row).is_none() {
            let (tokens, mode) =
                (Tokens { input, output, cached_input: None }, text(Some(LabelId::MODE)).unwrap_or_default());
            let amount = config.prices.cost_of(tokens, mode, text(model).as_slice());
            let amount = amount.map_err(|error: Error| error.at_line(batch.line(row)))?;
            batch.record(row).amount(&Measure::COST, amount);
        }
    }
    Ok(())
}
