//! Finds the numbers that are one statistic of the records which their words name.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::Search;
use super::charges::TELLING;
use super::lines::{self, key};
use super::pooling::{Clues, Finding, Hit, infer};
use crate::analysis::Statistic;
use crate::audit::article::{Choice, Departure, Reading, only};
use crate::audit::digits::{Scale, scales};
use crate::audit::figures::{Custom, Probe, Sheet};
use crate::audit::number::{COLUMN, Number, NumberStatus, Placement, ROW};
use crate::claims::term::Definition;
use crate::claims::unit::{UnitKind, WrittenUnit};
use crate::study::LabelId;

/// The aspects of a figure: its statistic, what the number's own names mean, what its context does, and its measure.
const STATISTIC: usize = 0;
const NAMES: usize = 1;
const CONTEXT: usize = 2;
const MEASURE: usize = 3;

/// The chance that the records are of something else: under a heading, and beside a name that is or is not understood.
const CONTEXT_DOUBT: f64 = 0.5;
const NAME_DOUBTS: [f64; 2] = [0.01, 0.5];
const MOST_READINGS: [usize; 2] = [16, 64];
/// Less likely records are not looked at.
const LEAST_CHANCE: f64 = 2e-4;
const LEAST_SUPPORT: f64 = 0.05;
const REJECTED: f64 = 0.1;
/// A single record is looked for only if no more than one number in so many would match some record.
const SPARSE: f64 = 10.0;
/// An unknown name is held against the values of labels that have up to so many, until so much work has been done.
const MOST_VALUES: usize = 100;
const MOST_WORK: usize = 4_000_000;
/// A tool that counts times in a histogram may be this far off.
const HISTOGRAM_STEP: f64 = 0.02;

/// Some records that a number may be of.
#[derive(Clone)]
struct Records {
    sheet: Rc<Sheet>,
    /// The key and the chance of what its names mean, and of what its context does.
    aspects: [(u64, f64); 2],
    /// The value that an unknown name is taken for.
    guess: Option<Choice>,
}

/// The records, the probe, its value and the number's unit.
type Found = (Records, usize, f64, Scale);
type Units = HashMap<WrittenUnit, Vec<Scale>>;

fn chance(records: &Records) -> f64 {
    records.aspects[0].1 * records.aspects[1].1
}

fn statistic_key(it: &Probe) -> u64 {
    let Definition { statistic, class, answered_only, rule, .. } = it.definition;
    key((statistic, class, answered_only, rule, it.part, it.custom))
}

fn measure_key(it: &Probe, scale: &Scale) -> u64 {
    key((it.measure(), scale.place))
}

fn name_doubt(number: &Number) -> f64 {
    NAME_DOUBTS[usize::from(!number.unknown[ROW].is_empty())]
}

/// The key and the chance of each.
fn normalised(readings: Vec<Reading>, doubt: f64, key: impl Fn(&Reading) -> u64) -> Vec<(Reading, (u64, f64))> {
    let all: f64 = readings.iter().map(|it| it.odds).sum();
    let chances = Vec::from_iter(readings.iter().map(|it| (key(it), (1.0 - doubt) * it.odds / all)));
    readings.into_iter().zip(chances).collect()
}

impl Search<'_> {
    /// An unknown name in a table may stand for a value of these `labels`, if its numbers are not found otherwise.
    pub(super) fn find_figures(&mut self, labels: &[LabelId]) {
        let dimensions = IndexSet::<_>::from_iter(self.catalogue.probes.iter().map(|it| it.dimension));
        let of_unit = |unit: WrittenUnit| (unit, Vec::from_iter(dimensions.iter().flat_map(|it| scales(unit, *it))));
        let units =
            Units::from_iter(HashSet::from_iter(self.numbers.iter().map(|it| it.unit)).into_iter().map(of_unit));
        let mut records = Vec::from_iter(self.numbers.iter().map(|number| self.named_records(number)));
        let clues = |(number, records): (&Number, &Vec<Records>)| Clues {
            number: number.digits.number,
            hits: self.hits(number, records, records.first().map_or(1.0, chance), &units[&number.unit]),
            doubts: [number.wording.doubt(), name_doubt(number), CONTEXT_DOUBT, self.measure_doubt(number)],
            lines: [lines::of_statistic, lines::of_names, lines::of_context, lines::of_measure].map(|of| of(number)),
        };
        let mut clues = Vec::from_iter(self.numbers.iter().zip(&records).map(clues));
        let mut findings = infer(&clues);
        if self.records.is_empty() {
            for (place, guessed) in self.guesses(&records, &findings, labels) {
                let (number, likeliest) = (&self.numbers[place], records[place].first().map_or(1.0, chance));
                clues[place].hits.extend(self.hits(number, &guessed, likeliest, &units[&number.unit]));
                records[place].extend(guessed);
            }
            findings = infer(&clues);
        }
        let rows = self.records_of_rows(&clues, &findings);
        for (((clues, records), shown), finding) in clues.iter_mut().zip(&records).zip(&rows).zip(&findings) {
            // A match that its line rejects must not speak against the others.
            clues.hits.retain(|_| {
                finding.support >= REJECTED || finding.shared[STATISTIC].and(finding.shared[MEASURE]).is_none()
            });
            if let Some(own) = records.iter().find(|it| Some(it.aspects.map(|(value, _)| value)) == *shown) {
                clues.hits.retain(|it| it.found.0.sheet.fingerprint == own.sheet.fingerprint);
            }
        }
        let findings = infer(&clues);
        let best = |place: usize| {
            let best = findings[place].best.filter(|_| self.is_found(place, &findings[place]));
            best.map(|hit| &clues[place].hits[hit].found)
        };
        // If all of a table is of one value that nothing names, the search has chosen its records, and not the article.
        let mut guesses = HashMap::<usize, Vec<Option<Choice>>>::default();
        for (place, number) in self.numbers.iter().enumerate() {
            guesses.entry(number.block).or_default().extend(best(place).map(|(records, ..)| records.guess));
        }
        guesses.retain(|_, all| only(all.iter()).is_some_and(Option::is_some));
        let mut found = Vec::new();
        let mut likeliest = Vec::new();
        for (place, (number, finding)) in self.numbers.iter().zip(&findings).enumerate().skip(self.records.len()) {
            let shown = rows[place].map_or([finding.shared[NAMES], finding.shared[CONTEXT]], |it| it.map(Some));
            let meant = self.meant_records(&records[place], shown);
            let placement = match best(place) {
                _ if number.is_reproduced() || guesses.contains_key(&number.block) => None,
                Some((records, probe, value, scale)) => Some(self.placement(&records.sheet, *probe, *value, *scale)),
                None => {
                    let expected =
                        |(sheet, _): &(Rc<Sheet>, f64)| self.expected(number, sheet, finding, &units[&number.unit]);
                    meant
                        .first()
                        .and_then(expected)
                        .filter(|it| !self.is_counted_otherwise(number, it, &records[place]))
                }
            };
            found.extend(placement.map(|it| (place, it)));
            likeliest.push(meant);
        }
        self.records.extend(likeliest);
        self.place(found);
        self.excuse_parts();
    }

    /// For each number in a row that is not yet explained, the records that its names may also mean.
    fn guesses(
        &self,
        records: &[Vec<Records>],
        findings: &[Finding],
        labels: &[LabelId],
    ) -> Vec<(usize, Vec<Records>)> {
        let named = self.numbers.iter().flat_map(|it| it.options.usual.iter().map(|(label, _)| (it.block, *label)));
        let missed =
            self.numbers.iter().zip(findings).filter(|(it, finding)| it.cell.is_some() && !finding.is_found(1.0));
        let (named, open) =
            (HashSet::from_iter(named), HashSet::from_iter(missed.map(|(it, _)| (it.block, it.at[ROW]))));
        let guessed = |(place, number): (usize, &Number)| {
            // Beside "TCP ad hoc", "TCP" has another value of that label.
            let is_meant = |label: &&LabelId| {
                number.unknown.iter().any(|it| !it.is_empty()) || named.contains(&(number.block, **label))
            };
            let labels = [LabelId::MODE].iter().chain(labels).filter(is_meant);
            (place, self.guessed_records(&records[place], findings[place].shared[CONTEXT], labels))
        };
        self.numbers.iter().enumerate().filter(|(_, it)| open.contains(&(it.block, it.at[ROW]))).map(guessed).collect()
    }

    /// For each cell, what its names and its context mean by the best match of its row. Unless the columns have names
    /// that are not understood, a row's numbers agree in that.
    fn records_of_rows(&self, clues: &[Clues<Found, 4>], findings: &[Finding]) -> Vec<Option<[u64; 2]>> {
        let (row, mut best) = (|it: &Number| key((it.block, it.at[ROW], &it.unknown[COLUMN])), HashMap::default());
        for ((number, clues), finding) in self.numbers.iter().zip(clues).zip(findings) {
            let Some(hit) = finding.best.filter(|_| number.cell.is_some()) else { continue };
            let known = best.entry(row(number)).or_insert((TELLING, None));
            if finding.support > known.0 {
                *known = (finding.support, Some(clues.hits[hit].found.0.aspects.map(|(value, _)| value)));
            }
        }
        self.numbers.iter().map(|it| best.get(&row(it))?.1).collect()
    }

    /// A factor is seldom recorded, so one that fits no figure says nothing against the records of its row.
    fn measure_doubt(&self, number: &Number) -> f64 {
        let is_factor = number.cell.is_some() && number.unit.kind == UnitKind::Times;
        if is_factor { 0.95 } else { self.odds_of(number).measure_doubt }
    }

    fn named_records(&self, number: &Number) -> Vec<Records> {
        let (mut own, mut wider) = (number.options.readings(MOST_READINGS[0]), number.context.options.clone());
        own.retain(|it| self.catalogue.sheet(it.choices.iter().copied()).is_some());
        // What the number's own names settle, the rest of the article has no say in.
        wider.usual.retain(|(label, _)| !number.options.fixes(*label));
        wider.departures.retain(|((label, _), _)| !number.options.fixes(*label));
        let sorted = |it: &Reading| key(std::collections::BTreeSet::from_iter(it.choices.iter().map(key)));
        let own = normalised(own, name_doubt(number), |it| key(&it.departures));
        let mut wider = wider.readings(MOST_READINGS[1]);
        wider.retain(|it| self.catalogue.sheet(it.choices.iter().copied()).is_some());
        let (wider, mut found) = (normalised(wider, CONTEXT_DOUBT, sorted), Vec::new());
        for ((own, names), (wider, context)) in own.iter().flat_map(|own| wider.iter().map(move |it| (own, it))) {
            let others = wider.choices.iter().filter(|it| own.choices.iter().all(|own| own.0 != it.0));
            let sheet = (names.1 * context.1 >= LEAST_CHANCE)
                .then(|| self.catalogue.sheet(own.choices.iter().chain(others).copied()));
            found.extend(sheet.flatten().map(|sheet| Records { sheet, aspects: [*names, *context], guess: None }));
        }
        found.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
        found
    }

    /// The likeliest of the `named` records, narrowed by each value of one label.
    fn guessed_records<'l>(
        &self,
        named: &[Records],
        context: Option<u64>,
        labels: impl Iterator<Item = &'l LabelId>,
    ) -> Vec<Records> {
        let (catalogue, mut found) = (self.catalogue, Vec::new());
        let from = named.iter().find(|it| Some(it.aspects[1].0) == context).or(named.first());

        let Some(from) = from.filter(|_| catalogue.work.get() < MOST_WORK) else { return found };
        for label in labels {
            let parts = catalogue.parts(&from.sheet, *label);
            for sheet in parts.iter().filter(|_| (2..=MOST_VALUES).contains(&parts.len())) {
                let departure: Departure = (*label, sheet.choice(*label));
                let names =
                    (key([departure].as_slice()), if *label == LabelId::MODE { 0.3 } else { 0.1 } / parts.len() as f64);
                found.push(Records { sheet: sheet.clone(), aspects: [names, from.aspects[1]], guess: departure.1 });
            }
        }
        found
    }

    /// The likeliest first, by what the number's neighbours have shown.
    fn meant_records(&self, records: &[Records], shown: [Option<u64>; 2]) -> Vec<(Rc<Sheet>, f64)> {
        let believed = |it: &Records| {
            let of = |(value, prior): (u64, f64), shared: Option<u64>| {
                shared.map_or(prior, |it| if it == value { 1.0 } else { 0.1 * prior })
            };
            of(it.aspects[0], shown[0]) * of(it.aspects[1], shown[1])
        };
        let is_whole = |it: &&Records| self.catalogue.only(&it.sheet, LabelId::ENVIRONMENT).is_some();
        let mut meant = Vec::from_iter(records.iter().filter(is_whole).map(|it| (it.sheet.clone(), believed(it))));
        meant.sort_by(|a, b| b.1.total_cmp(&a.1));
        let most = meant.first().map_or(1.0, |(_, chance)| *chance);
        meant.into_iter().map(|(sheet, chance)| (sheet, chance / most)).collect()
    }

    /// `likeliest` is the chance of the records that its words mean on their face.
    fn hits(&self, number: &Number, records: &[Records], likeliest: f64, scales: &[Scale]) -> Vec<Hit<Found, 4>> {
        let (catalogue, odds, mut hits) = (self.catalogue, self.odds_of(number), Vec::new());
        // A number of few digits can bear out nothing that is unlikely.
        let most = scales.iter().map(|it| number.digits.odds(it)).fold(0.0, f64::max) / likeliest;
        for records in records.iter().filter(|it| !number.is_gap && chance(it) * most >= LEAST_SUPPORT) {
            let within = |span: [f64; 2]| {
                let near = scales.iter().flat_map(move |scale| {
                    catalogue
                        .between(&records.sheet, span.map(|end| end * scale.size))
                        .iter()
                        .map(move |it| (it, scale))
                });
                let fitting = near.filter(|((_, probe), scale)| catalogue.probes[*probe].may_be_in(scale));
                fitting
                    .map(|((value, probe), scale)| (*value, *probe, scale, odds.of(*probe) * scale.odds))
                    .filter(|it| it.3 > 0.0)
            };
            // Only the figures that lie near it could have matched by accident. For each measure: its odds, and the sum
            // of those of its statistics.
            let choices = std::cell::LazyCell::new(|| {
                let mut near = IndexMap::<u64, [f64; 2]>::new();
                for (_, probe, scale, _) in within(number.loose.surroundings()) {
                    let (it, own) = (&catalogue.probes[probe], odds.measure[probe] * scale.odds);
                    let sum = &mut near.entry(measure_key(it, scale)).or_insert([own, 0.0])[1];
                    *sum += if it.custom == Some(Custom::OneRecord) { 0.0 } else { odds.statistic[probe] };
                }
                (near.values().map(|[own, sum]| own * sum.min(1.0)).sum::<f64>().max(1.0), near)
            });
            let mut matching = Vec::from_iter(
                within(number.loose.span()).filter(|it| it.3 * chance(records) * most >= LEAST_SUPPORT / 20.0),
            );
            matching.sort_by_key(|(_, probe, ..)| *probe);
            for (value, probe, scale, _) in matching {
                let (it, (measures, near)) = (&catalogue.probes[probe], &*choices);
                let statistics = near.get(&measure_key(it, scale)).map_or(1.0, |[_, sum]| sum.max(1.0));
                let statistic = (1.0 - number.wording.doubt()) * odds.statistic[probe] / statistics;
                let measure = (1.0 - odds.measure_doubt) * odds.measure[probe] * scale.odds / measures;
                let [names, context] = records.aspects;
                let aspects = [(statistic_key(it), statistic), names, context, (measure_key(it, scale), measure)];
                let found = (records.clone(), probe, value, *scale);
                // That a whole line is of single records leaves the choice among them.
                let among =
                    if catalogue.probes[probe].custom == Some(Custom::OneRecord) { records.sheet.records() } else { 1 };
                hits.extend(
                    number
                        .matches(value, scale)
                        .filter(|odds| among == 1 || *odds >= SPARSE * among as f64)
                        .map(|odds| Hit { aspects, odds: odds / among as f64, found }),
                );
            }
        }
        hits
    }

    /// The figure that a number which matches none should be, by its neighbours or else by its words.
    fn expected(&self, number: &Number, sheet: &Rc<Sheet>, finding: &Finding, scales: &[Scale]) -> Option<Placement> {
        let (probes, odds) = (&self.catalogue.probes, self.odds_of(number));
        let fitting = (0..probes.len())
            .flat_map(|probe| scales.iter().filter(move |it| probes[probe].may_be_in(it)).map(move |it| (probe, *it)));
        let (shared, is_spelled_out) = (finding.shared[STATISTIC], number.wording.is_spelled_out);
        let is_meant = |(probe, scale): &(usize, Scale)| {
            let it = &probes[*probe];
            let is_named = || {
                (it.measure().is_none() || it.measure() == odds.named) && scale.odds == 1.0 && scale.unit == number.unit
            };
            odds.of(*probe) > 0.0
                && shared.map_or(is_spelled_out && odds.statistic[*probe] == 1.0, |own| own == statistic_key(it))
                && finding.shared[MEASURE].map_or_else(is_named, |own| own == measure_key(it, scale))
        };
        let (probe, scale) = fitting.filter(|_| !number.is_gap).find(is_meant)?;
        let placement = self.placement(sheet, probe, self.catalogue.value(sheet, probe)?, scale);
        let (written, is_percentile) =
            (number.digits.number * scale.size, matches!(probes[probe].definition.statistic, Statistic::Percentile(_)));
        let is_by_another_rule = (shared.is_none() || number.cell.is_none())
            && is_percentile
            && ((written - placement.value).abs() <= HISTOGRAM_STEP * written.abs()
                || self.is_among_rules(sheet, probe, written));
        // The author's script may have seen the values before they were rounded for the file, or those of failures too.
        let step = number.digits.step * scale.size;
        let saw_others = || probes[probe].definition.answered_only || self.catalogue.are_rounded_to(sheet, probe, step);
        let is_near = || (written - placement.value).abs() < step * 0.999 && saw_others();
        let is_wrong = finding.is_error() && !is_by_another_rule && !is_near();
        let is_suggested = number.wording.is_spelled_out
            && number.unknown[ROW].is_empty()
            && self.catalogue.only(sheet, LabelId::MODE).is_some();
        let status = if is_wrong { NumberStatus::Wrong } else { NumberStatus::Unmatched };
        ((is_wrong || is_suggested) && number.matches(placement.value, &scale).is_none())
            .then_some(Placement { status, ..placement })
    }

    /// Whether another way to take its words gives a count that misses. One neighbour may have chosen too few records.
    fn is_counted_otherwise(&self, number: &Number, missed: &Placement, records: &[Records]) -> bool {
        let value = |it: &Records| self.catalogue.value(&it.sheet, missed.origin.as_ref()?.1);
        let mut values = records.iter().filter(|it| it.guess.is_none()).filter_map(value);
        number.wording.own.counts_records && values.any(|value| number.matches(value, &missed.scale).is_some())
    }

    /// Whether a value lies between those that the rules for a percentile give.
    fn is_among_rules(&self, sheet: &Sheet, probe: usize, value: f64) -> bool {
        let probes = &self.catalogue.probes;
        let of = |probe: usize| (probes[probe].definition.statistic, probes[probe].definition.measure);
        let values =
            (0..probes.len()).filter(|it| of(*it) == of(probe)).filter_map(|it| self.catalogue.value(sheet, it));
        values.clone().any(|it| it <= value) && values.clone().any(|it| it >= value && it.is_finite())
    }

    fn placement(&self, sheet: &Rc<Sheet>, probe: usize, value: f64, scale: Scale) -> Placement {
        let (catalogue, it) = (self.catalogue, self.catalogue.probes[probe]);
        let mode = catalogue.only(sheet, LabelId::MODE).filter(|mode| !sheet.choices.contains(mode));
        Placement {
            formula: catalogue.formula(sheet, probe),
            value,
            scale,
            status: NumberStatus::Reproduced,
            origin: Some((sheet.clone(), probe)),
            choices: sheet.choices.iter().copied().chain(mode).collect(),
            method: key((
                it.definition.statistic,
                it.definition.measure,
                it.part,
                it.custom.filter(|_| !it.is_as_named()),
            )),
        }
    }
}
