//! Gathers the spans of all files before any trace is timed, since each service may write a file of its own.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::calls::model_calls;
use super::span::Span;
use super::trace::Trace;
use crate::Result;
use crate::ingest::fields::{Fields, time_ms};
use crate::ingest::reader::{Content, Extras, Recording, RunIs, Source};
use crate::ingest::usage::Bill;
use crate::study::{Config, LabelKind, TimeUnit, Traits};

#[derive(Default)]
struct Pool {
    files: usize,
    traces: Vec<Trace>,
    /// The place of the latest trace with each id.
    latest: HashMap<String, usize>,
}

/// Reads a file of spans. `spans_of` finds the spans in one of its JSON values.
pub fn read(source: &mut Source, spans_of: fn(&Fields, &Config) -> Result<Vec<Span>>) -> Result<Content> {
    let config = source.context.config;
    let mut traces = IndexMap::<String, Vec<Span>>::new();
    source.each_json_in_order(|item, _| {
        for span in spans_of(&Fields::of(item)?, config)? {
            traces.entry(span.trace_id.clone()).or_default().push(span);
        }
        Ok(())
    })?;
    Ok(Content::later(|source, shared| Ok(join(traces, source, shared.get()))))
}

/// Adds a file's spans, by their traces, to those of the files before it.
fn join(traces: IndexMap<String, Vec<Span>>, source: &mut Source, pool: &mut Pool) -> Content {
    let (file, mut places, mut copies) = (pool.files, Vec::new(), Vec::new());
    pool.files += 1;
    for (id, spans) in traces {
        let mut trace = Trace::default();
        spans.into_iter().for_each(|span| trace.add(span, file));
        let line = trace.spans().next().map_or(1, |span| span.line);
        match pool.add(id, trace) {
            Some(place) => places.push((place, line)),
            None => copies.push(line),
        }
    }
    source.leave_out(&copies, "its trace was read from an earlier file");
    Content::later(move |source, shared| shared.get::<Pool>().push_records(file, &places, source))
}

impl Pool {
    /// The trace's place, or `None` if all of it is known already.
    fn add(&mut self, id: String, trace: Trace) -> Option<usize> {
        if let Some(place) = self.latest.get(&id).copied().filter(|place| self.traces[*place].goes_with(&trace)) {
            return self.traces[place].absorb(trace).then_some(place);
        }
        self.latest.insert(id, self.traces.len());
        self.traces.push(trace);
        Some(self.traces.len() - 1)
    }

    /// A trace is a record of the file that holds its outermost span. `places` come with the lines where they begin.
    fn push_records(&self, file: usize, places: &[(usize, u32)], source: &mut Source) -> Result<Content> {
        let named = source.context.config.traces.mode.as_deref();
        let (mut rootless, mut unnamed, mut lent, mut bill) = (Vec::new(), Vec::new(), 0, Bill::default());
        for (place, line) in places {
            let trace = &self.traces[*place];
            match trace.outermost() {
                None => rootless.push(*line),
                Some(root) if trace.file_of(root) != file => lent += 1,
                Some(root) => match named.map_or(Some(source.context.stem), |_| trace.label(root, |span| &span.mode)) {
                    Some(mode) => push(trace, root, mode, &mut bill, source).map_err(|it| it.at_line(root.line))?,
                    None => unnamed.push(root.line),
                },
            }
        }
        source.leave_out(&rootless, "its trace has no outermost span to time it by");
        let why = format!("no span of its trace has `{}`, which [traces] names as the mode", named.unwrap_or_default());
        source.leave_out(&unnamed, &why);
        bill.report(source);
        if lent > 0 && source.batch.is_empty() {
            return Ok(Content::Supporting);
        }
        let mode = named.map_or("the file's name".to_owned(), |name| format!("`{name}`"));
        let cases_pair = source.context.config.traces.case.is_some();
        Ok(Content::Records(Recording {
            run_is: if named.is_none() || source.batch.len() == 1 { RunIs::Folder } else { RunIs::File },
            traits: Traits { cases_pair, time_unit: TimeUnit::Nanoseconds, ..Traits::default() },
            reading: format!("mode from {mode}, time and failure from each trace's outermost span"),
            ..Recording::default()
        }))
    }
}

fn push(trace: &Trace, root: &Span, mode: &str, bill: &mut Bill, source: &mut Source) -> Result<()> {
    let config = source.context.config;
    let mut record = source.batch.push(root.line, root.error.as_deref());
    record.elapsed_ms(time_ms("the span's duration", root.duration_ns() as f64, TimeUnit::Nanoseconds)?);
    record.started(root.start_ns).mode(mode).label("case", trace.label(root, |span| &span.case));
    record.label("span", root.name.as_deref()).label_of_kind("service", LabelKind::Detail, root.service.as_deref());
    let extras = Extras { cost_usd: root.cost_usd, trace_id: Some(&root.trace_id), ..Extras::default() };
    extras.apply(&mut record, mode, config)?;
    let calls = model_calls(trace);
    if root.cost_usd.is_some() {
        Bill::count(&calls, &mut record);
        return Ok(());
    }
    bill.charge(&calls, mode, config, &mut record)
}
