//! What is said of a study as a whole, wherever its figures are given.

use indexmap::{IndexMap, IndexSet};
use unicode_normalization::UnicodeNormalization;

use crate::phrase::{count, counted, list, list_if_any, paragraph};
use crate::render::standing::MOST_ENVIRONMENTS;
use crate::render::view::View;
use crate::study::{Class, LabelId, LabelKind, Offered, Study, shell_word};

/// The author's title, or else the names of the modes if they make a short one.
pub fn title(study: &Study) -> String {
    const LONGEST: usize = 50;
    let names = (2..=4).contains(&study.modes().len()).then(|| list(study.modes().map(|it| study.shown(it)), 4));
    match (&study.config.title, names) {
        (Some(title), _) => study.publishable(title),
        (None, Some(names)) if names.chars().count() <= LONGEST => format!("{names} compared"),
        _ => "Benchmark report".to_owned(),
    }
}

/// How many records there are, in which runs, and which were left aside.
pub fn scope(view: &View) -> String {
    let (study, environments) = (view.study, view.study.environments());
    let runs = environments.iter().map(|(environment, runs)| match environment {
        Some(name) => counted(runs.len(), &format!("{} run", study.shown(*name))),
        None => counted(runs.len(), if environments.len() > 1 { "other run" } else { "run" }),
    });
    let runs = if environments.len() > 4 { counted(study.runs.len(), "run") } else { list(runs, 4) };
    let records = counted(study.runs.iter().map(|run| run.records()).sum::<usize>(), "record");
    let sized = if runs == "1 run" { format!("{records}.") } else { format!("{records} in {runs}.") };
    paragraph([Some(sized), filtered(view), no_normal_records(study), environments_left_out(study)])
}

pub fn environments_left_out(study: &Study) -> Option<String> {
    let all = study.environments().len();
    let said =
        format!("There is room for {MOST_ENVIRONMENTS} of the {} environments; summary.json has all.", count(all));
    (all > MOST_ENVIRONMENTS).then_some(said)
}

/// Why there is no ranking, where every record is of a case that should go wrong.
pub fn no_normal_records(study: &Study) -> Option<String> {
    let mut modes = study.runs.iter().flat_map(|run| &run.modes);
    modes.all(|records| records.rows(Class::Normal).is_empty()).then(|| {
        "Every record is of a case with an injected fault or an invalid input, so no modes are ranked.".to_owned()
    })
}

/// What `--where` kept.
pub fn filtered(view: &View) -> Option<String> {
    view.study.filters.first()?;
    Some(format!(
        "Only records where {} count, which leaves out {}.",
        view.group_name(&view.study.filters),
        count(view.study.filtered_out)
    ))
}

/// Empty where no data is simulated.
pub fn simulated(study: &Study) -> String {
    let runs: Vec<&str> = study.runs.iter().filter(|run| run.simulated).map(|run| study.shown(run.name)).collect();
    match runs.len() {
        0 => String::new(),
        all if all == study.runs.len() => {
            "Simulated data: no figure here is a measurement of a real system.".to_owned()
        }
        _ => format!("Simulated data: the figures of {} are no measurements of a real system.", list(runs, 6)),
    }
}

/// How each kind of file was read, so that the author can see a wrong guess.
pub fn readings(study: &Study) -> Vec<String> {
    const MOST_KINDS: usize = 6;
    let mut kinds = IndexMap::<_, Vec<&str>>::new();
    for input in study.inputs.iter().filter(|input| !input.reading.is_empty()) {
        kinds.entry((input.format, &input.reading)).or_default().push(study.shown(input.path));
    }
    let said = kinds.iter().take(MOST_KINDS).map(|((format, reading), files)| {
        let files = if let [file] = files[..] { file.to_owned() } else { counted(files.len(), "file") };
        format!("Read {files} ({format}): {}.", study.publishable(reading))
    });
    let rest = list_if_any(kinds.values().skip(MOST_KINDS).flatten(), 3);
    said.chain(rest.map(|files| format!("Read in yet other ways: {files}.")))
        .chain(offers(study))
        .chain(comparable(study))
        .chain(spelled_alike(study))
        .collect()
}

/// What else could have been taken for the mode, the time and the sign of failure, each with its option.
fn offers(study: &Study) -> impl Iterator<Item = String> {
    const MOST_OFFERS: usize = 4;
    let openings = [
        (Offered::Mode, "To compare"),
        (Offered::Time, "To time"),
        (Offered::Failure, "If a row failed where"),
        (Offered::NoFailure, "If failure is not told by"),
    ];
    openings.into_iter().filter_map(|(role, opening)| {
        let offers =
            IndexSet::<_>::from_iter(study.inputs.iter().flat_map(|it| &it.offers).filter(|it| it.role == role));
        let first =
            Vec::from_iter(offers.iter().take(MOST_OFFERS).map(|it| format!("{}, add `{}`", it.what, it.option)));
        let more = list_if_any(offers.iter().skip(MOST_OFFERS).map(|it| format!("`{}`", it.option)), 2 * MOST_OFFERS);
        let more =
            more.filter(|_| role != Offered::Failure).map_or(String::new(), |it| format!(". There is also {it}"));
        (!first.is_empty()).then(|| format!("{opening} {}.", study.publishable(&(first.join("; for ") + &more))))
    })
}

/// Two modes that may be one, typed in two ways.
fn spelled_alike(study: &Study) -> Option<String> {
    let mut first_with = foldhash::HashMap::default();
    study.modes().find_map(|mode| {
        let plain = String::from_iter(study.raw(mode).trim_end_matches('.').nfkc()).to_lowercase();
        let [first, second] = [first_with.insert(plain, mode)?, mode].map(|it| study.shown(it));
        Some(format!("`{first}` and `{second}` are spelled almost alike, and count as two modes. If they are one, give both the same spelling in the records."))
    })
}

/// Where there is only one mode, the labels whose values could be compared instead.
fn comparable(study: &Study) -> Option<String> {
    const MOST_OFFERED: usize = 3;
    const MOST_VALUES: usize = 32;
    if study.modes().len() > 1
        || study.inputs.iter().flat_map(|it| &it.offers).any(|it| it.option.starts_with("--mode-from"))
    {
        return None;
    }
    let few_values = |label: LabelId| {
        let mut values = foldhash::HashSet::default();
        let are_few =
            study.rows().all(|row| !values.insert(study.table.label(label, row)) || values.len() <= MOST_VALUES);
        (are_few && values.len() > 1).then_some(values.len())
    };
    let is_open = |id: LabelId, kind: LabelKind| {
        id == LabelId::PHASE || id == LabelId::CASE || (!id.has_meaning() && kind.may_be_unlike_work())
    };
    let labels = study.labels().filter(|(id, label)| is_open(*id, label.kind) && study.table.varies(*id));
    let mut labels = Vec::from_iter(labels.filter_map(|(id, label)| Some((few_values(id)?, label))));
    // What is compared mostly has fewer values than a sweep or a count of trials.
    labels.sort_by_key(|(values, _)| *values);
    let options =
        labels.iter().map(|(_, label)| format!("`--mode-from {}`", shell_word(&study.publishable(&label.name))));
    let options = Vec::from_iter(options.take(MOST_OFFERED)).join(" or ");
    (!options.is_empty())
        .then(|| format!("There is one mode, so nothing is compared. To compare the values of a label, add {options}."))
}
