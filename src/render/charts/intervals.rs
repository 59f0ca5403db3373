//! Values with their intervals: the ranking, each mode's percentiles, and differences.

use super::axis::scale_of;
use super::frame::{self, MOST_ROWS};
use super::ratios::ratios;
use super::scene::{INK, WIDTH};
use super::whiskers::{self, Whiskers, estimates};
use crate::Result;
use crate::analysis::shape::in_time_order;
use crate::analysis::{Comparison, Contrast, Lack, Place, Ranking, Scale, Scope, Statistic};
use crate::phrase::{capitalised, count, counted, list, of};
use crate::render::document::Chart;
use crate::render::figures::{relative, verdict, verdict_words};
use crate::render::notation::{Notation, written};
use crate::render::tables::ranking::RANK_MEANS;
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::{Direction, MeasureId, Text, Unit};

fn in_words(entries: &[Whiskers]) -> String {
    list(entries.iter().map(|entry| format!("{} ({})", entry.name, entry.remark)), 6)
}

pub fn ranking(view: &View, scope: &Scope, ranking: &Ranking, measure: MeasureId, width: f64) -> Result<Option<Chart>> {
    let (places, unit) = (&ranking.places[..ranking.places.len().min(MOST_ROWS)], view.study.measure(measure).unit);
    let notation = Notation::new(unit, places.iter().map(|place| place.figure.estimate.value));
    let entry = |Place { mode, figure, .. }: &Place| {
        let counts = view.evaluator.counts(&scope.selection(*mode)).filter(|counts| counts.failed > 0);
        let failed = counts.map(|counts| format!("{} failed", of(counts.failed, counts.records)));
        let value = figure.estimate.value.is_finite().then(|| notation.estimate(figure.estimate).text);
        Whiskers {
            name: view.study.shown(*mode).to_owned(),
            remark: Vec::from_iter(failed.into_iter().chain(value)).join(", "),
            colour: frame::colour(view, *mode),
            rows: vec![("", figure.estimate)],
        }
    };
    let entries: Vec<Whiskers> = places.iter().map(entry).collect();
    let Some(scale) = scale_of(estimates(&entries), unit).filter(|_| entries.len() > 1) else { return Ok(None) };
    let is_ranked = view.study.measure(measure).better != Direction::Unknown;
    let (what, first) = (view.figure_title(measure, ranking.statistic), if is_ranked { "best" } else { "lowest" });
    let mut scene = frame::scene(view, &format!("{}, {first} first", capitalised(&what)), scope, width);
    let rank = |place| ranking.earned_rank(place).map_or(String::new(), |rank| format!("{rank}. "));
    let ranks = Vec::from_iter(places.iter().filter(|_| is_ranked).map(rank));
    whiskers::draw(&mut scene, &entries, &ranks, scale, unit, &what);
    if ranks.windows(2).any(|two| !two[0].is_empty() && two[0] == two[1]) {
        scene.footnote(RANK_MEANS);
    }
    let sign = if view.study.measure(measure).better == Direction::Higher { -1.0 } else { 1.0 };
    let is_reversed = |[upper, lower]: &[Place; 2]| {
        upper.rank < lower.rank && sign * lower.figure.estimate.value < sign * upper.figure.estimate.value
    };
    if places.array_windows().any(is_reversed) {
        scene.footnote(
            "The order goes by the work and the times that the modes share, and not by these overall figures.",
        );
    }
    frame::note_left_out(&mut scene, places.len(), ranking.places.len(), "mode", first);
    let name = frame::file_name(view, format!("ranking-{}", frame::runs_slug(view, scope)), scope, measure);
    frame::finish(view, name, &format!("In order: {}.", in_words(&entries)), &scene).map(Some)
}

/// The main measure as a table has it: its usual figure and, where single values have a tail, their p95.
pub fn latency(view: &View, scope: &Scope, width: f64) -> Result<Option<Chart>> {
    let (id, modes) = (view.study.main_measure(), view.evaluator.modes(scope));
    let (unit, usual) = (view.study.measure(id).unit, view.evaluator.usual(id));
    let (what, figure_title) = (view.measure_title(id), view.figure_title(id, usual));
    let (title, first, tagged) = if view.has_tail(id) {
        (format!("Median and p95 of {what}"), "p50", vec![("p50", Statistic::P50), ("p95", Statistic::P95)])
    } else {
        (capitalised(&figure_title), &*figure_title, vec![("", usual)])
    };
    let entry = |mode: &Text| {
        let figure = |statistic| view.evaluator.figure(&scope.figure(*mode, id, statistic));
        let main = figure(usual)?;
        let fixtures = if main.lack == Some(Lack::Fixtures) { ", with a fixture" } else { "" };
        Some(Whiskers {
            name: view.study.shown(*mode).to_owned(),
            remark: format!("{}{fixtures}", counted(main.n, "record")),
            colour: frame::colour(view, *mode),
            rows: tagged.iter().filter_map(|&(tag, it)| Some((tag, figure(it)?.estimate))).collect(),
        })
    };
    let entries: Vec<Whiskers> = modes.iter().take(MOST_ROWS).filter_map(entry).collect();
    let Some(scale) = scale_of(estimates(&entries), unit) else { return Ok(None) };
    let mut scene = frame::scene(view, &title, scope, width);
    whiskers::draw(&mut scene, &entries, &[], scale, unit, &what);
    frame::note_left_out(&mut scene, MOST_ROWS, modes.len(), "mode", "first");
    let value = |entry: &Whiskers| format!("{} for {}", written(unit, entry.rows[0].1.value), entry.name);
    let name = frame::file_name(view, format!("latency-{}", frame::runs_slug(view, scope)), scope, id);
    frame::finish(view, name, &format!("The {first} is {}.", list(entries.iter().map(value), 6)), &scene).map(Some)
}

/// `a - b` in each run and in all together. Where the work is unlike it is of each group, as the pooled one misleads.
pub fn differences(view: &View, contrast: &Contrast) -> Result<Option<Chart>> {
    let (comparison, figure) = (view.evaluator.comparison(contrast), &contrast.a);
    let (measure, unit) = (view.study.measure(figure.measure), Notation::unit_of(view.study, figure));
    let scope = Scope { runs: figure.of.runs.clone(), conditions: figure.of.conditions.clone() };
    let pair = view.pair_slug(figure.of.mode, contrast.b.of.mode);
    let stem = format!("differences-{}-{pair}", frame::environment_slug(view, &scope));
    let name = frame::file_name(view, stem, &scope, figure.measure);
    // In per cent, a side that takes a hundredth of the time would seem to gain less than it loses by taking double.
    if comparison.split.is_some()
        && let Some(chart) = ratios(view, std::slice::from_ref(contrast), WIDTH)?
    {
        return Ok(Some(Chart { file: frame::file_of(view, &name), name, ..chart }));
    }
    let by_run = if comparison.split.is_none() { view.evaluator.by_run(contrast) } else { Vec::new() };
    let (mut rows, all, noun, which): (Vec<(String, &Comparison)>, _, _, _) = match &comparison.split {
        Some(split) => {
            let groups = split.groups.iter().take(MOST_ROWS).map(|(group, it)| (view.group_name(group), it));
            (groups.collect(), split.groups.len(), "group", "first")
        }
        None => {
            let listed = Vec::from_iter(by_run.iter().map(|(run, _)| *run));
            let by_run = foldhash::HashMap::from_iter(by_run.iter().map(|(run, it)| (*run, &**it)));
            let runs = in_time_order(view.study, &listed).unwrap_or(listed);
            let latest = runs[runs.len().saturating_sub(MOST_ROWS)..].iter();
            (latest.map(|run| (view.run_name(*run).to_owned(), by_run[run])).collect(), runs.len(), "run", "last")
        }
    };
    let (drawn, is_joined) = (rows.len(), comparison.split.is_none() && all != 1);
    rows.extend(is_joined.then(|| ("together".to_owned(), &*comparison)));
    let notation = Notation::of_comparisons(unit, rows.iter().map(|(_, comparison)| *comparison));
    // A verdict over several cells is of their ratio. Groups may also lie orders of magnitude apart.
    let is_relative =
        comparison.over_cells().is_some() && unit != Unit::Flag && rows.iter().all(|(_, it)| it.relative().is_some());
    let entry = |(place, (name, comparison)): (usize, &(String, &Comparison))| {
        let estimate = if is_relative { comparison.relative() } else { comparison.estimate() };
        let estimate = estimate.filter(|_| comparison.lack != Some(Lack::NoAnswers))?;
        let gap = if is_relative { relative(comparison) } else { notation.gap(comparison) };
        let gap = estimate.value.is_finite().then(|| format!("{}, ", gap.text));
        Some(Whiskers {
            name: name.clone(),
            remark: gap.unwrap_or_default() + &verdict(measure, comparison).text,
            colour: if place == drawn { INK } else { frame::colour(view, figure.of.mode) },
            rows: vec![("", estimate)],
        })
    };
    let entries: Vec<Whiskers> = rows.iter().enumerate().filter_map(entry).collect();
    let finite = || estimates(&entries).filter(|it| it.value.is_finite());
    let ends = finite().flat_map(|it| [Some(it.value), it.lo, it.hi]).flatten();
    let Some(scale) = Scale::of(ends.chain([0.0])).filter(|_| finite().count() > 0) else { return Ok(None) };
    // Room on both sides of 0, so that the reader sees which side an interval is on.
    let room = (scale.hi - scale.lo) * 0.1;
    let scale = Scale { lo: scale.lo.min(-room), hi: scale.hi.max(room), ..scale };

    let names = frame::mode_names(view, contrast.sides().map(|side| side.of.mode), 250.0);
    let mut scene = frame::scene(view, &format!("{} minus {}", names[0], names[1]), &scope, WIDTH);
    let what = format!("difference in {}", view.figure_title(figure.measure, figure.statistic));
    let shown_in = if is_relative { Unit::Flag } else { unit };
    let (axis, bands) = whiskers::draw(&mut scene, &entries, &[], scale, shown_in, &what);
    bands.iter().for_each(|(top, bottom)| scene.line([(axis.place(0.0), *top), (axis.place(0.0), *bottom)], INK, 1.0));
    let (side, sign) = if unit == Unit::PerSecond { ("Right", Verdict::Higher) } else { ("Left", Verdict::Lower) };
    let word = verdict_words(measure, sign).0;
    scene.footnote(&format!("{side} of 0, {} is {word}.", names[0]));
    if is_relative {
        scene.footnote(&format!("Per cent is of {}, like for like.", names[1]));
    }
    frame::note_left_out(&mut scene, drawn, all, noun, which);
    if entries.len() < rows.len() {
        scene.footnote(&format!("Not drawn: {} with no difference to show.", count(rows.len() - entries.len())));
    }
    frame::finish(view, name, &format!("By {noun}: {}.", in_words(&entries)), &scene).map(Some)
}
