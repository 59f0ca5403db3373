//! Findings as pages and screens list them: what each code means, said once, and then where it was found.

use indexmap::IndexMap;

use crate::phrase::{count, list};
use crate::render::caveat::Caveat;
use crate::render::document::Item;
use crate::render::records::source;
use crate::render::view::View;

/// Of one code, in a page or the terminal. `summary.json` has them all.
const MOST_MESSAGES: usize = 8;

/// Each distinct message once, led by the runs that it is true of.
pub fn said_once<'c>(view: &View, caveats: impl IntoIterator<Item = &'c Caveat>) -> Vec<String> {
    let mut by_message = IndexMap::<&str, Vec<&Caveat>>::new();
    for caveat in caveats {
        by_message.entry(&caveat.message).or_default().push(caveat);
    }
    let say = |(message, alike): (&&str, &Vec<&Caveat>)| {
        let (study, runs) = (view.study, Vec::from_iter(alike.iter().filter_map(|caveat| caveat.run)));
        let place = match (&alike[..], &alike[0].first_rows[..]) {
            ([caveat], [row]) if caveat.records == 1 => format!(" See {}.", source(study, *row)),
            ([caveat], [row, ..]) if caveat.is_error => format!(" The first is {}.", source(study, *row)),
            _ => String::new(),
        };
        if runs.is_empty() || study.runs.len() == 1 {
            format!("{message}{place}")
        } else {
            format!("In {}: {message}{place}", list(runs.into_iter().map(|run| view.run_name(run)), 3))
        }
    };
    let mut said: Vec<String> = by_message.iter().take(MOST_MESSAGES).map(say).collect();
    if by_message.len() > MOST_MESSAGES {
        said.push(format!("summary.json lists {} more.", count(by_message.len() - MOST_MESSAGES)));
    }
    said
}

/// One item a code, led by the letter that figures refer to it by. The code and advice are for the author only.
pub fn items(view: &View, with_advice: bool) -> Vec<Item> {
    let item = |code: &str| {
        let (letter, alike) = (view.letter(code), Vec::from_iter(view.caveats.iter().filter(|it| it.code == code)));
        let mut details = said_once(view, alike.iter().copied());
        details.extend(alike.iter().filter(|_| with_advice).find_map(|caveat| caveat.advice.clone()));
        let label = if with_advice { format!("{letter}. {code}") } else { letter.to_string() };
        let item = Item::new(label, alike.first()?.meaning);
        Some(Item { id: format!("finding-{letter}"), details, ..item })
    };
    view.codes().filter_map(item).collect()
}
