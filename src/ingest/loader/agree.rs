//! Each table finds its time and its decimal mark alone, and chance may sway it. Here those of a study come to one choice.

use indexmap::{IndexMap, IndexSet};

use super::prepare::Opened;
use super::read::Yield;
use crate::ingest::infer::set_in_each;
use crate::ingest::recipe::{Doubt, Likelihood, Worked};

/// A table's columns, and the one that it takes for its time unless it is in doubt. `None` if it has no say.
fn vote(opened: &Opened) -> Option<(&[String], Option<&str>)> {
    match opened {
        Ok(worked) => {
            let is_inferred =
                worked.recipe.time.is_none() && worked.recipe.stack.is_none() && worked.weakness.is_none();
            let time = worked.time.as_ref().filter(|it| is_inferred && it.start.is_none())?;
            Some((&worked.header, Some(&time.column)))
        }
        Err(doubt) if doubt.header.is_empty() || doubt.is_misfit || doubt.lacks_only_unit() => None,
        Err(doubt) => Some((&doubt.header, None)),
    }
}

/// Tables with the same columns follow their majority. Gives the files to read again, each with its time.
pub(super) fn agree_on_times(yields: &mut [Yield]) -> IndexMap<usize, String> {
    doubt_set_times(yields);
    let mut votes = IndexMap::<&[String], IndexMap<Option<&str>, Vec<(usize, usize)>>>::new();
    for (file, given) in yields.iter().enumerate() {
        for (sheet, (header, time)) in given.tables.iter().enumerate().filter_map(|(at, it)| Some((at, vote(it)?))) {
            votes.entry(header).or_default().entry(time).or_default().push((file, sheet));
        }
    }
    let (mut again, mut doubted) = (IndexMap::new(), Vec::new());
    for sides in votes.values() {
        let Some((time, most)) = sides.iter().max_by_key(|(time, tables)| (tables.len(), time.is_some())) else {
            continue;
        };
        let others = sides.iter().filter(|(own, _)| *own != time).flat_map(|(_, tables)| tables);
        let doubts = most.iter().filter_map(|(file, sheet)| yields[*file].tables[*sheet].as_ref().err());
        match time {
            Some(time) => again.extend(others.map(|(file, _)| (*file, (*time).to_owned()))),
            None => doubted.extend(
                commonest(doubts)
                    .into_iter()
                    .flat_map(|doubt| others.clone().chain(most).map(move |place| (*place, doubt.clone()))),
            ),
        }
    }
    for ((file, sheet), doubt) in doubted {
        let table = &mut yields[file].tables[sheet];
        match table {
            Err(own) if own.advice == doubt.advice => {}
            Err(own) => *own = Doubt { rows: own.rows, ..doubt },
            Ok(worked) => *table = Err(Doubt { rows: worked.table.height(), ..doubt }),
        }
    }
    advise_one_time(yields);
    again
}

/// One row cannot show that a duration was set, as a clip's length is. Files of a row each show it by repeating it.
fn doubt_set_times(yields: &mut [Yield]) {
    const FEWEST_FILES: usize = 4;
    let mut kinds = IndexMap::<(Vec<String>, String), Vec<&mut Opened>>::new();
    for opened in yields.iter_mut().flat_map(|given| &mut given.tables) {
        if let Ok(Worked { table, header, time: Some(time), recipe, builtin: None, .. }) = opened
            && table.height() == 1
            && recipe.time.is_none()
        {
            kinds.entry((header.clone(), time.column.clone())).or_default().push(opened);
        }
    }
    for ((header, time), tables) in kinds.into_iter().filter(|(_, tables)| tables.len() >= FEWEST_FILES) {
        let rows = Vec::from_iter(tables.iter().filter_map(|it| Some(&it.as_ref().ok()?.table)));
        let Some(doubt) = set_in_each(&rows, &time) else { continue };
        tables.into_iter().for_each(|it| *it = Err(Doubt { header: header.clone().into(), rows: 1, ..doubt.clone() }));
    }
}

/// `12.345` is over twelve thousand where a file with the same header and separator has `1.234.567` in that column.
pub(super) fn agree_on_marks(yields: &mut [Yield]) {
    let mut grouped = IndexMap::<(Vec<String>, u8), IndexSet<String>>::new();
    let layout = |worked: &Worked| Some((worked.header.clone(), worked.separator?));
    for worked in yields.iter().flat_map(|given| given.tables.iter().flatten()) {
        for view in worked.table.views().filter(|view| view.has_points_as_groups()) {
            layout(worked).into_iter().for_each(|it| _ = grouped.entry(it).or_default().insert(view.name().to_owned()));
        }
    }
    for worked in yields.iter_mut().flat_map(|given| given.tables.iter_mut().flatten()).filter(|_| !grouped.is_empty())
    {
        for name in layout(worked).and_then(|it| grouped.get(&it)).into_iter().flatten() {
            worked.table.find(name).into_iter().for_each(|place| worked.table.take_points_as_groups(place));
        }
    }
}

/// The first with the commonest advice.
fn commonest<'d>(doubts: impl Iterator<Item = &'d Doubt>) -> Option<&'d Doubt> {
    let mut counts = IndexMap::new();
    doubts.for_each(|doubt| counts.entry(&doubt.advice).or_insert((doubt, 0)).1 += 1);
    counts.into_values().rev().max_by_key(|(_, count)| *count).map(|(doubt, _)| doubt)
}

/// A command has one `--time`, so tables of any columns are advised the one that most of them have.
fn advise_one_time(yields: &mut [Yield]) {
    let doubts = yields.iter_mut().flat_map(|given| &mut given.tables).filter_map(|it| it.as_mut().err());
    let doubts = Vec::from_iter(doubts.filter(|it| it.likelihood > Likelihood::Stray));
    let mut counts = IndexMap::<&String, (usize, usize)>::new();
    for (place, time) in doubts.iter().flat_map(|doubt| doubt.times.iter().enumerate()) {
        let (tables, firsts) = counts.entry(time).or_default();
        (*tables, *firsts) = (*tables + 1, *firsts + usize::from(place == 0));
    }
    let chosen = counts.into_iter().rev().filter(|(_, count)| count.1 > 0).max_by_key(|(_, count)| *count);
    let Some(time) = chosen.map(|(time, _)| time.clone()) else { return };
    for doubt in doubts.into_iter().filter(|doubt| doubt.times.contains(&time)) {
        doubt.advice = vec![("--time", time.clone())];
    }
}
