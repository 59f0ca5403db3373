//! What `compare` prints.

use super::preface::opened;
use crate::analysis::{Contrast, Figure, Lack};
use crate::phrase::capitalised;
use crate::render::caveat::Caveat;
use crate::render::document::{Item, Supplement, Table, Topic};
use crate::render::prose::findings::said_once;
use crate::render::prose::terms::Terms;
use crate::render::prose::{scrutiny, study, verdict};
use crate::render::question::Question;
use crate::render::tables::comparisons;
use crate::render::view::View;
use crate::stats::Verdict;

/// One screen for each environment, and then the sentences to publish, each environment's on one line.
pub fn compare(view: &View, question: &Question, supplement: &Supplement) -> String {
    let mut screen = opened(view);
    let mut contrasts = question.contrasts(view.evaluator);
    // The answer that matters is the last on the screen.
    contrasts.sort_by_key(|contrast| view.evaluator.comparison(contrast).verdict != Verdict::InsufficientData);
    for contrast in &contrasts {
        let comparison = view.evaluator.comparison(contrast);
        let environment = view.study.runs[contrast.a.of.runs[0]].environment;
        let asked = Terms::of(view, contrast).question();
        screen.heading(format!("{asked} {}", view.environment_title(environment)).trim_end());
        // The findings are spelled out below, so the letters would point nowhere.
        screen.fitted_table(comparisons::differences(view, contrast).map(Table::without_notes));
        if comparison.verdict != Verdict::InsufficientData {
            screen.items(scrutiny::as_recorded(view, contrast).as_slice());
            screen.items(&scrutiny::points(view, contrast, &comparison));
            screen.items(confounds(view, contrast).as_slice());
            let plan = scrutiny::plan(view, contrast, question.effect);
            screen.items(plan.map(|said| Item::new("To settle it", said)).as_slice());
            let verifies = |it: &Figure| {
                it.of.runs.iter().filter_map(|run| view.study.records(*run, it.of.mode)).any(|it| it.verifies)
            };
            let added = supplement.opening_of(environment).filter(|_| contrast.sides().into_iter().any(verifies));
            let added = added.filter(|(topic, _)| *topic != Topic::AsRecorded).map(|(_, item)| Item {
                label: capitalised(&item.label),
                notes: Vec::new(),
                ..item
            });
            screen.items(&Vec::from_iter(added));
        } else if comparison.lack == Some(Lack::SharedCases) {
            screen.items(confounds(view, contrast).as_slice());
        }
    }
    screen.gap();
    let of_reading = view.caveats.iter().filter(|it| it.run.is_none() || it.code == Caveat::SKIPPED_INPUT);
    said_once(view, of_reading).iter().for_each(|said| screen.warning(said));
    study::readings(view.study).iter().for_each(|said| screen.line(said));
    screen.heading("Safe to publish");
    for contrast in &contrasts {
        screen.verbatim(&verdict::publishable(view, contrast, &view.evaluator.comparison(contrast)));
    }
    screen.finish()
}

fn confounds(view: &View, contrast: &Contrast) -> Option<Item> {
    let modes = contrast.sides().map(|figure| figure.of.mode);
    let mut found = view.caveats_on(&contrast.a.of.runs, &modes, Terms::of(view, contrast).subject());
    found.sort_by_key(|caveat| view.letter(caveat.code));
    Some(Item { details: said_once(view, found), ..Item::new("Confounds", "") }).filter(|item| !item.details.is_empty())
}
