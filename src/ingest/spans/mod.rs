//! What the trace formats share: a span, and the record that a trace's spans add up to.

mod span;
mod trace;

use indexmap::IndexMap;
pub use span::{Attributes, Span};
use trace::Trace;

use super::fields::Fields;
use super::source::{Content, Source, Traits};
use crate::Result;
use crate::study::Config;

/// Reads a file of spans. `spans_of` finds the spans in one of its JSON values.
pub fn read(source: &mut Source, spans_of: fn(&Fields, &Config) -> Result<Vec<Span>>) -> Result<Content> {
    let context = source.context;
    let mut traces = IndexMap::<String, Trace>::new();
    source.each_json_in_order(|item, _| {
        for span in spans_of(&Fields::of(item)?, context.config)? {
            traces.entry(span.trace_id.clone()).or_default().add(span);
        }
        Ok(())
    })?;
    let named = context.config.traces.mode.as_deref();
    let (mut rootless, mut unnamed) = (Vec::new(), Vec::new());
    for trace in traces.values() {
        let Some(root) = trace.outermost() else {
            rootless.push(trace.line());
            continue;
        };
        match named.map_or(Some(context.stem), |_| trace.label(root, |span| &span.mode)) {
            Some(mode) => {
                let record = trace.record(root, mode, context.config, source.batch);
                source.batch.push(record.map_err(|error| error.at_line(root.line))?);
            }
            None => unnamed.push(root.line),
        }
    }
    source.leave_out(&rootless, "its trace has no outermost span to time it by");
    let attribute = named.unwrap_or_default();
    source.leave_out(&unnamed, &format!("no span of its trace has `{attribute}`, which [traces] names as the mode"));
    Ok(Content::Records(Traits { run_is_folder: named.is_none() || traces.len() == 1, ..Traits::default() }))
}
