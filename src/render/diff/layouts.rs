//! A screen and a comment both start with the outcome. A long screen ends with it too, where the eye rests.

use super::table::table;
use super::words::{outcome, remarks};
use crate::Result;
use crate::analysis::{Diff, DiffRow};
use crate::phrase::counted;
use crate::render::document::Item;
use crate::render::prose::findings;
use crate::render::templates::{Templates, markdown_escaped};
use crate::render::terminal;
use crate::render::view::View;

/// A longer table is folded, behind the outcome.
const MOST_ROWS_UNFOLDED: usize = 30;
/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const MOST_ROWS: usize = 1024;
const MOST_DETAILS: usize = 2;

/// Repeats say the same thing run after run.
fn brief_findings(view: &View, with_advice: bool) -> Vec<Item> {
    let mut items = findings::items(view, with_advice);
    for item in items.iter_mut().filter(|item| item.details.len() > MOST_DETAILS + 1) {
        item.details.truncate(MOST_DETAILS);
        item.details.push("--format json lists the rest.".to_owned());
    }
    items
}

pub fn text(view: &View, diff: &Diff) -> String {
    let (outcome, mut first) = ([outcome(view, diff)], terminal::Screen::default());
    first.items(&outcome);
    first.gap();
    let mut screen = terminal::opened(view);
    screen.table(Some(table(view, diff, &Vec::from_iter(&diff.rows))));
    screen.items(&brief_findings(view, true));
    screen.items(&remarks(view, diff));
    if diff.rows.len() > MOST_ROWS_UNFOLDED {
        screen.gap();
        screen.items(&outcome);
    }
    first.finish() + &screen.finish()
}

pub fn markdown(view: &View, diff: &Diff) -> Result<String> {
    let mut rows: Vec<&DiffRow> = diff.rows.iter().collect();
    rows.sort_by_key(|row| (!row.fails(), row.passes(), row.change));
    let said = |item: &Item| format!("**{}:** {}\n", markdown_escaped(&item.label), markdown_escaped(&item.text));
    let listed = |item: &Item| {
        let details = item.details.iter().map(|detail| format!("  - {}\n", markdown_escaped(detail)));
        format!("- {}{}", said(item), String::from_iter(details))
    };
    let opening = said(&outcome(view, diff));
    let closing = String::from_iter(remarks(view, diff).iter().chain(&brief_findings(view, false)).map(listed));
    let (templates, mut shown) = (Templates::load(None)?, rows.len().min(MOST_ROWS));
    loop {
        let mut table = table(view, diff, &rows[..shown]);
        if shown < rows.len() {
            let rest = counted(rows.len() - shown, "more row");
            table.footnote = format!("There is no room for {rest}. The gravest are above, and --format text has all.");
        }
        let mut body = templates.markdown_table(&table)?.trim().to_owned();
        if shown > MOST_ROWS_UNFOLDED {
            let summary = format!("{}, the gravest first", counted(rows.len(), "row"));
            body = format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>");
        }
        // In a comment, a name such as `gzip #2` would link to an issue.
        let whole = format!("{opening}\n{body}\n\n{closing}").replace(r"\#", r"\#&#8203;");
        if whole.len() <= MOST_BYTES || shown == 1 {
            return Ok(whole);
        }
        shown = (shown * 3 / 4).max(1);
    }
}
