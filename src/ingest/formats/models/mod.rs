//! Benchmarks and evaluations of language models.

mod guidellm;
mod inspect;
mod inspect_archive;
mod inspect_logs;
mod llmperf;
mod lm_eval;
mod promptfoo;
mod replies;
mod vllm;

use crate::ingest::reader::Format;

pub const FORMATS: &[Format] = &[
    llmperf::FORMAT,
    vllm::FORMAT,
    guidellm::FORMAT,
    inspect::FORMAT,
    inspect_archive::FORMAT,
    promptfoo::FORMAT,
    lm_eval::SAMPLES,
    lm_eval::RESULTS,
];
