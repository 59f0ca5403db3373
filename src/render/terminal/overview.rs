//! What `build` prints: the same opening as its page, and what only the author needs to know.

use super::preface::opened;
use super::screen::Screen;
use crate::analysis::History;
use crate::phrase::of;
use crate::render::document::{Item, Supplement};
use crate::render::history;
use crate::render::prose::{findings, opening, study};
use crate::render::standing::Standing;
use crate::render::tables::opening_tables;
use crate::render::view::View;

fn with_rankings(view: &View, standings: &[Standing], supplement: &Supplement) -> Screen {
    let mut screen = opened(view);
    screen.warning(&study::no_normal_records(view.study).unwrap_or_default());
    screen.warning(&study::environments_left_out(view.study).unwrap_or_default());
    // Commits are read in their order, and their ranking says little.
    let history = History::of(view.evaluator);
    if let Some(history) = &history {
        screen.table(history::table(view, history));
        screen.items(&history::items(view, history));
    }
    for standing in standings.iter().filter(|_| history.is_none()) {
        screen.heading(&standing.title(view));
        opening_tables(view, standing).into_iter().for_each(|table| screen.fitted_table(table));
        screen.items(&opening::statements(view, standing, supplement).concat());
    }
    screen
}

/// The ranking, the verdicts and the findings.
pub fn ranking(view: &View) -> String {
    let mut screen = with_rankings(view, &Standing::of_study(view), &Supplement::default());
    findings_of(view, &mut screen);
    screen.finish()
}

/// The same, with the claims that lack their expected verdict, and how the files were read.
pub fn build(view: &View, standings: &[Standing], supplement: &Supplement, claims: &[(Item, bool)]) -> String {
    let mut screen = with_rankings(view, standings, supplement);
    if !claims.is_empty() {
        let surprises: Vec<Item> =
            claims.iter().filter(|(_, is_expected)| !is_expected).map(|it| it.0.clone()).collect();
        let as_expected = of(claims.len() - surprises.len(), claims.len());
        screen.heading(&format!("Claims: {as_expected} have the verdict that is expected"));
        screen.items(&surprises);
    }
    findings_of(view, &mut screen);
    screen.gap();
    study::readings(view.study).iter().for_each(|said| screen.line(said));
    screen.finish()
}

/// With their advice to the author.
pub fn findings_of(view: &View, screen: &mut Screen) {
    if !view.caveats.is_empty() {
        screen.heading("Findings");
        screen.items(&findings::items(view, true));
    }
}
