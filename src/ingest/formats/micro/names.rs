//! What the microbenchmarks have in common: measures, and which part of a name is the mode.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::ingest::formats::labels::users_label;
use crate::study::{Batch, Direction, LabelKind, Measure, NewRecord, Row, Unit};

pub const ALLOCATED: Measure = Measure::new("bytes_per_op", "memory allocated", Unit::Bytes, Direction::Lower);

/// The time of one operation, worked out from a batch of them.
pub fn batch_mean(measure: Measure) -> Measure {
    Measure { is_batch_mean: true, ..measure }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BenchmarkName {
    /// The package, class or file, with the mark that joins it to the name.
    pub scope: String,
    /// With its parameters, as the tool prints it.
    pub whole: String,
    /// Without them.
    pub family: String,
    pub parameters: Vec<(String, String)>,
}

/// The benchmarks of one file, and the records of each.
#[derive(Default)]
pub struct Benchmarks(IndexMap<BenchmarkName, Vec<Row>>);

impl Benchmarks {
    pub fn push<'b>(
        &mut self,
        name: &BenchmarkName,
        line: u32,
        failure: Option<&str>,
        batch: &'b mut Batch,
    ) -> NewRecord<'b> {
        let place = self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.clone(), Vec::new()).0);
        self.0[place].push(batch.len() as Row);
        batch.push(line, failure)
    }

    /// Where two families were run with the same parameters, they are what is compared, and each is a mode. A family
    /// that stands alone compares its parameters, so those stay in the modes' names. The scope is named only where two
    /// scopes have a family of one name.
    pub fn name_records(self, batch: &mut Batch) {
        let (mut scopes, mut families) = (HashMap::<_, HashSet<_>>::default(), HashMap::<_, HashSet<_>>::default());
        for name in self.0.keys() {
            scopes.entry(&name.family).or_default().insert(&name.scope);
            families.entry(&name.parameters).or_default().insert((&name.scope, &name.family));
        }
        let shared = families.iter().filter(|(parameters, families)| !parameters.is_empty() && families.len() > 1);
        let compared: HashSet<_> = shared.flat_map(|(_, families)| families).collect();
        for (name, rows) in &self.0 {
            let scope = if scopes[&name.family].len() > 1 { &*name.scope } else { "" };
            let own = if compared.contains(&(&name.scope, &name.family)) { &name.family } else { &name.whole };
            let mode = format!("{scope}{own}");
            for row in rows {
                let mut record = batch.record(*row);
                record.mode(&mode);
                for (parameter, value) in &name.parameters {
                    record.label_of_kind(&users_label("param", parameter), LabelKind::Setting, value.as_str());
                }
            }
        }
    }
}
