//! Two runs of the same benchmarks, such as an old and a new version: which is the better, by how much and where.

use rayon::prelude::*;

use super::document::{Cell, Item, Link, Table};
use super::figures::{relative, verdict, verdict_words};
use super::prose::terms::{Terms, factor, times};
use super::prose::verdict::headline;
use super::tables::grid::FigureGrid;
use super::view::View;
use crate::analysis::{Comparison, Contrast, Scope};
use crate::phrase::{count, list, of, paragraph};
use crate::stats::{Level, Verdict};
use crate::study::{MeasureId, RunId, Text};

/// A mode that changes by this factor has no one figure for both runs.
const FAR_APART: f64 = 1.5;
const MOST_ROWS: usize = 60;
const MOST_NAMED: usize = 2;

pub struct Versions {
    /// Of all the modes together, with the better run as `a`.
    pub contrast: Contrast,
    /// Each mode that both runs have, from the largest gain of `a` to its largest loss.
    modes: Vec<(Text, Comparison)>,
    /// The modes are separate microbenchmarks, whose ranking would say little.
    pub are_benchmarks: bool,
}

impl Versions {
    /// `None` unless the scope is two runs of mostly the same modes, which are shown to differ or are two files of
    /// microbenchmarks. Other runs are repeats.
    pub fn of(view: &View, scope: &Scope, measure: MeasureId) -> Option<Self> {
        let (study, evaluator, runs) = (view.study, view.evaluator, <[RunId; 2]>::try_from(&scope.runs[..]).ok()?);
        let all = evaluator.modes(scope);
        let shared =
            Vec::from_iter(all.iter().filter(|mode| runs.iter().all(|run| study.records(*run, **mode).is_some())));
        (2 * shared.len() > all.len()).then_some(())?;
        let between = |mode: Text, runs: [RunId; 2], level| {
            let [a, b] = runs.map(|run| scope.figure(mode, measure, evaluator.usual(measure)).in_runs(&[run]));
            Contrast { a, b, level }
        };
        let whole = |runs| between(if let [only] = all[..] { only } else { study.every_mode }, runs, Level::STANDARD);
        let (good, overall) = (Terms::of(view, &whole(runs)).good, evaluator.verdict(&whole(runs)));
        let leads = Verdict::of_sign(overall.headline()?.estimate.value) != Some(good.mirrored());
        let (runs, level) = (if leads { runs } else { [runs[1], runs[0]] }, Level::STANDARD.shared_among(shared.len()));
        let mut modes: Vec<_> =
            shared.par_iter().map(|mode| (**mode, evaluator.verdict(&between(**mode, runs, level)))).collect();
        let sign = if good == Verdict::Lower { 1.0 } else { -1.0 };
        let loss = |it: &Comparison| it.headline().map_or(0.0, |gap| sign * gap.relative.unwrap_or(gap.estimate).value);
        modes.sort_by(|(_, a), (_, b)| loss(a).total_cmp(&loss(b)));
        let file = |run: RunId| study.runs[run].rows().next().map(|row| study.input_of(row).path);
        let are_benchmarks = study.measure(measure).is_batch_mean && shared.len() > 1 && file(runs[0]) != file(runs[1]);
        // Runs that did different work are far apart for that reason.
        let is_far = |(_, it): &(Text, Comparison)| {
            it.is_settled() && it.is_of_the_same_cells() && it.headline().and_then(factor) >= Some(FAR_APART)
        };
        (are_benchmarks || overall.is_settled() || modes.iter().any(is_far)).then(|| Self {
            contrast: whole(runs),
            modes,
            are_benchmarks,
        })
    }

    /// The verdict, and the modes in which either run is shown to be the better.
    pub fn headline(&self, view: &View) -> Item {
        let (item, terms) = (headline(view, &self.contrast, Level::STANDARD, true), Terms::of(view, &self.contrast));
        let side = |verdict: Verdict| {
            let mut won = Vec::from_iter(self.modes.iter().filter(|(_, it)| it.verdict == verdict));
            if verdict != terms.good {
                won.reverse();
            }
            let named = won.iter().take(MOST_NAMED).map(|(mode, it)| {
                let by = it.headline().and_then(factor).map(|factor| format!(" ({} times)", times(factor)));
                format!("{}{}", view.study.shown(*mode), by.unwrap_or_default())
            });
            let word = verdict_words(view.study.measure(self.contrast.a.measure), verdict).0;
            match won.len() {
                0 => format!("{word} in none"),
                1..=MOST_NAMED => format!("{word} in {}", list(named, MOST_NAMED)),
                many => format!("{word} in {}, the most in {}", count(many), list(named, MOST_NAMED)),
            }
        };
        let each = format!(
            "Taken one by one, {} is shown to be {}; and {}.",
            terms.names[0],
            side(terms.good),
            side(terms.good.mirrored())
        );
        let figures = item
            .details
            .iter()
            .filter(|_| self.modes.len() == 1 || !view.evaluator.verdict(&self.contrast).is_settled());
        let detail = paragraph(figures.cloned().map(Some).chain([(self.modes.len() > 1).then_some(each)]));
        let Contrast { a, b, .. } = &self.contrast;
        let link = Link::to_runs(view.study, &[&a.of.runs[..], &b.of.runs].concat());
        Item { details: vec![detail], links: vec![Cell::linked("Records", link)], ..item }
    }

    /// Each mode's figure in both runs.
    pub fn table(&self, view: &View) -> Option<Table> {
        let Contrast { a, b, .. } = &self.contrast;
        let mut shown = Vec::from_iter(self.modes.iter().enumerate());
        // Of many, those that are shown to differ come before those at the top.
        shown.sort_by_key(|(_, (_, comparison))| !comparison.is_settled());
        shown.truncate(MOST_ROWS);
        shown.sort_by_key(|(place, _)| *place);
        let scope = Scope {
            runs: vec![a.of.runs[0].min(b.of.runs[0]), a.of.runs[0].max(b.of.runs[0])],
            conditions: a.of.conditions.clone(),
        };
        let mut grid =
            FigureGrid::of_modes(view, shown.iter().map(|(_, (mode, _))| scope.selection(*mode)).collect(), &[]);
        let [worse, better] = [b, a].map(|side| view.run_name(side.of.runs[0]));
        for (name, side) in [(worse, b), (better, a)] {
            grid.add_figure_of(name, a.measure, a.statistic, |row| row.in_runs(&side.of.runs));
        }
        let column = |cell: &dyn Fn(&Comparison) -> Cell| shown.iter().map(|(_, (_, it))| cell(it)).collect();
        grid.add_cells("Change", column(&relative));
        grid.add_cells(&format!("{better} is"), column(&|it| verdict(view.study.measure(a.measure), it)));
        let none_failed = grid.add_failed();
        grid.legend = vec![
            (self.modes.len() > 1).then(|| "The intervals of the changes are widened for their number.".to_owned()),
            shown.iter().any(|(_, (_, it))| it.headline().is_some() && !it.is_of_the_same_cells()).then(|| {
                "A figure is of all its run's cases, and a change only of those that both runs have.".to_owned()
            }),
        ];
        let rest = (shown.len() < self.modes.len())
            .then(|| format!("These are {}; `report diff` lists all.", of(shown.len(), self.modes.len())));
        let caption =
            format!("The {} in {worse} and in {better}, with 95% intervals", view.figure_title(a.measure, a.statistic));
        grid.finish(caption, [none_failed, rest])
    }
}
