//! Lays out headings, tables and lists as lines of text. Users' text loses its control characters here.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::phrase::plain;
use crate::render::document::{Cell, Item, Table, Tone};

const BOLD: Style = Style::new().bold();

#[derive(Default)]
pub struct Screen(String);

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain | Tone::Lacking => Style::new(),
        Tone::Settled => AnsiColor::Cyan.on_default(),
        Tone::Unsure => AnsiColor::Yellow.on_default(),
        Tone::Against => AnsiColor::Red.on_default(),
    }
}

fn with_notes(text: &str, notes: &[char]) -> String {
    let letters: String = notes.iter().collect();
    plain(&if letters.is_empty() { text.to_owned() } else { format!("{text} [{letters}]") })
}

impl Screen {
    pub fn finish(self) -> String {
        self.0
    }

    fn styled(&mut self, text: &str, style: Style) {
        let _ = write!(self.0, "{style}{}{style:#}", plain(text));
    }

    fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn line(&mut self, text: &str) {
        self.0 += &(plain(text) + "\n");
    }

    /// Prints nothing for an empty text.
    pub fn warning(&mut self, text: &str) {
        if !text.is_empty() {
            self.styled(text, style(Tone::Unsure));
            self.0.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.styled(text, BOLD);
        self.0.push('\n');
    }

    pub fn items(&mut self, items: &[Item]) {
        for item in items {
            self.styled(&format!("{}:", item.label), if item.tone == Tone::Plain { BOLD } else { style(item.tone) });
            self.line(format!(" {}", with_notes(&item.text, &item.notes)).trim_end());
            item.details.iter().for_each(|detail| self.line(&format!("    {detail}")));
        }
    }

    pub fn table(&mut self, table: Option<Table>) {
        let Some(table) = table else { return };
        let written = |cell: &Cell| {
            let text =
                if cell.detail.is_empty() { cell.text.clone() } else { format!("{} ({})", cell.text, cell.detail) };
            (with_notes(&text, &cell.notes), style(cell.tone))
        };
        let head: Vec<_> =
            table.columns.iter().map(|column| (with_notes(&column.title, &column.notes), BOLD)).collect();
        let rows: Vec<Vec<_>> =
            [head].into_iter().chain(table.rows.iter().map(|row| row.iter().map(written).collect())).collect();
        let widest = |place: usize| rows.iter().map(|row| row[place].0.width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..table.columns.len()).map(widest).collect();
        if !table.caption.is_empty() {
            self.line(&table.caption);
        }
        for row in &rows {
            for (((text, style), column), width) in row.iter().zip(&table.columns).zip(&widths) {
                let padding = " ".repeat(width - text.width());
                let (before, after) = if column.numeric { (&*padding, "") } else { ("", &*padding) };
                let _ = write!(self.0, "{before}{style}{text}{style:#}{after}  ");
            }
            self.0.truncate(self.0.trim_end_matches(' ').len());
            self.0.push('\n');
        }
        if !table.caption.is_empty() {
            self.gap();
        }
    }
}
