//! How the tables were read, for `report init` to show and to write down.

use indexmap::{IndexMap, IndexSet};

use super::member::Member;
use crate::ingest::infer::PathNames;
use crate::ingest::recipe::{UnitIs, has_units};
use crate::ingest::unfold::View;
use crate::study::{Recipe, Role};

const VALUES_SHOWN: usize = 3;

/// Of the tables that follow one recipe.
pub struct Reading {
    /// Nothing in it is left to inference.
    pub recipe: Recipe,
    pub columns: Vec<ColumnReading>,
}

pub struct ColumnReading {
    pub name: String,
    pub holds: &'static str,
    /// A few of them, and whether there are more.
    pub values: (Vec<String>, bool),
    pub role: Role,
    pub reason: &'static str,
}

impl ColumnReading {
    pub const OF_PATH: &str = "part of a path";
}

/// By name: the column in each table that has it, its role and the reason.
type Columns<'t> = IndexMap<&'t str, (Vec<View<'t>>, Role, &'static str)>;

fn type_of(view: View) -> &'static str {
    let profile = view.profile();
    match () {
        () if profile.filled() == 0 => "nothing",
        () if has_units(view) => "durations",
        () if 2 * profile.instants > profile.filled() => "dates",
        () if profile.is_numeric() => {
            if profile.fractions > 0 {
                "numbers"
            } else {
                "whole numbers"
            }
        }
        () if view.words().all(|word| crate::ingest::fields::flag(word).is_some()) => "yes or no",
        () => "text",
    }
}

fn a_few(values: impl Iterator<Item = String>) -> (Vec<String>, bool) {
    let mut seen = IndexSet::new();
    let has_more =
        values.filter(|value| !value.is_empty()).any(|value| seen.insert(value) && seen.len() > VALUES_SHOWN);
    (seen.into_iter().take(VALUES_SHOWN).collect(), has_more)
}

impl Reading {
    pub(super) fn of(members: &[Member], names: &PathNames, path: Option<String>) -> Vec<Self> {
        let mut alike = Vec::<(Recipe, IndexSet<String>, Columns)>::new();
        for (member, worked) in members.iter().filter_map(|member| Some((member, member.worked.as_ref()?))) {
            let time = worked.time.as_ref().map_or("none".to_owned(), |time| match time.unit {
                UnitIs::Fixed(unit) => format!("{}:{unit}", time.name()),
                _ => time.name(),
            });
            let (files, roles, columns) = Default::default();
            let recipe =
                Recipe { time: Some(time), path: path.clone(), files, roles, columns, ..worked.recipe.clone() };
            let place = alike.iter().position(|(own, ..)| *own == recipe).unwrap_or_else(|| {
                alike.push((recipe, IndexSet::new(), IndexMap::new()));
                alike.len() - 1
            });
            alike[place].1.insert(member.file.relative.clone());
            for (view, it) in worked.table.views().zip(&worked.uses) {
                alike[place]
                    .2
                    .entry(view.name())
                    .or_insert((Vec::new(), it.role.unwrap_or(Role::Ignored), it.reason))
                    .0
                    .push(view);
            }
        }
        let reading = |(recipe, files, columns): (Recipe, IndexSet<String>, Columns)| {
            let of_columns = columns.into_iter().map(|(name, (views, role, reason))| {
                let values =
                    a_few(views.iter().flat_map(|view| (0..view.height()).map(|row| view.text(row).into_owned())));
                let fullest = views.iter().max_by_key(|view| (view.profile().fractions > 0, view.profile().filled()));
                ColumnReading {
                    name: name.to_owned(),
                    holds: fullest.map_or("nothing", |view| type_of(*view)),
                    values,
                    role,
                    reason,
                }
            });
            let of_paths = names.parts.iter().map(|part| ColumnReading {
                name: part.name.clone(),
                holds: ColumnReading::OF_PATH,
                values: a_few(if part.role == Some(Role::Mode) { &part.spelled } else { &part.values }.iter().cloned()),
                role: part.role.unwrap_or(Role::Work),
                reason: part.reason,
            });
            Self {
                recipe: Recipe { files: files.into_iter().collect(), ..recipe },
                columns: of_columns.chain(of_paths).collect(),
            }
        };
        alike.into_iter().map(reading).collect()
    }
}
