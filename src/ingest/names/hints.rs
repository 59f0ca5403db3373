//! The one table of words that reading knows.

use std::sync::LazyLock;

use crate::ingest::fields::words_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    // Labels.
    /// What benchmarks compare.
    Mode,
    /// What they often compare.
    Contender,
    /// What was set before the work began.
    Setting,
    /// A setting that says what work was done, where another says how.
    Task,
    /// How much work was done, unless it is how much came of it.
    Amount,
    /// A piece of work, which may be the case.
    Piece,
    /// A kind of work, as a value or as a part of a name.
    Work,
    /// A value of a label that is mostly compared.
    Side,
    /// It counts repeats.
    Repeat,
    /// A stretch of a benchmark, with conditions of its own.
    Block,
    Run,
    /// Who did the work, or how it ended.
    Detail,
    /// It tells one record from all others.
    Identity,
    /// After the name of a thing, it says which one.
    Naming,
    Expected,
    WarmUp,
    // Times.
    /// Only a benchmark has such a time.
    Latency,
    Duration,
    Whole,
    Part,
    Summary,
    Start,
    End,
    Clock,
    /// With one of these, a unit of time belongs to a setting or a gain.
    Limit,
    /// Before `_s`, it is counted.
    Thing,
    // Other measures.
    Score,
    Speed,
    Cost,
    Count,
    Outcome,
    /// More of it is not better, though it be scored or counted by the second.
    Harm,
    /// It turns a measure round, or makes it a change in one.
    Reversal,
    // Failure.
    Good,
    Bad,
    /// Beside a bad word, it makes the failure a condition of the test.
    Staged,
    Status,
    Exit,
    Ending,
    // The keys of a document, and the rows of a sheet.
    Container,
    /// A list of single measurements.
    Samples,
    /// The parts of one record.
    Steps,
    Selection,
    Context,
    Total,
    Weekday,
}

/// A hint's words, with the stronger first where that matters. A word may give several hints.
#[rustfmt::skip]
const HINTS: &[(Hint, &str)] = &[
    (Hint::Mode, "model framework implementation backend provider llm impl variant engine system library algorithm \
                  algo approach strategy treatment command cmd"),
    (Hint::Contender, "tool lib db database runtime server language lang method technique agent solver compiler \
                       codec protocol platform policy scheduler config configuration condition arm"),
    (Hint::Setting, "concurrency parallelism size scale threads workers clients users vus connections cores cpus \
                     gpus procs processes nodes replicas shards batch batchsize temperature version level depth dim dims load \
                     n k tp rate qps requestrate maxtokens maxnewtokens topp inputlen outputlen workload scenario \
                     dataset operation endpoint category cache cached stream"),
    (Hint::Task, "size inputsize datasize filesize problemsize scale dataset workload operation"),
    (Hint::Amount, "rows items records elements"),
    (Hint::Piece, "prompt question task problem query instance example item test doc document testcase case"),
    (Hint::Work, "tiny small medium large huge short long light heavy easy hard simple complex cold warm hot read write mixed \
                  get put post set insert select update delete scan search encode decode serialize deserialize \
                  compress decompress encrypt decrypt sign verify parse load build compile train eval upload \
                  download"),
    (Hint::Side, "baseline base old new before after ours original optimized naive with without on off rust go \
                  python java node cpp"),
    (Hint::Repeat, "run rerun trial try rep repeat repetition replicate iteration iter round attempt epoch sample seed \
                    fork launch seq sequence step turn order i"),
    (Hint::Block, "trial session date day seed pid launch experiment"),
    (Hint::Run, "run runs fork"),
    (Hint::Detail, "client worker thread vu user pid machine host hostname code status reason verdict outcome error \
                    message note notes comment answer expected prediction predicted commit sha session unit units \
                    date num number no nr"),
    (Hint::Identity, "id uuid guid index idx hash prompt question text response reply output completion content \
                      reasoning stdout stderr"),
    (Hint::Naming, "id idx index name number num no nr text key"),
    (Hint::Expected, "expected gold truth target label reference"),
    (Hint::WarmUp, "warmup warmups iswarmup"),
    (Hint::Latency, "elapsed elapsedtime latency responsetime"),
    (Hint::Duration, "duration time totaltime walltime latency latencies elapsed durations times timing timings \
                      runtime took lat rtt e2e wallclock tempo tiempo temps zeit czas"),
    (Hint::Whole, "wall total response request real overall roundtrip"),
    (Hint::Part, "ttft ttfb ttfa itl tpot tbt first inter per connect connection dns tls queue queued wait waiting \
                  cpu user sys system server prefill decode setup init gc overhead process warmup jitter"),
    (Hint::Summary, "mean avg average median min max std stddev stdev sd percentile summary stats"),
    (Hint::Start, "start started begin sent created timestamp ts datetime"),
    (Hint::End, "end ended finish finished stop"),
    (Hint::Clock, "stamp at epoch unix utc date arrival offset"),
    (Hint::Limit, "timeout limit budget deadline interval sleep think target slo"),
    (Hint::Thing, "tok token req op it img image frame row item msg doc file event tx txn byte kb mb gb kib mib gib \
                   mbit gbit"),
    (Hint::Score, "correct correctness accuracy acc score f1 em match recall precision quality reward bleu rouge \
                   ndcg mrr rating grade solved resolved valid faithfulness relevance"),
    (Hint::Speed, "throughput tps rps fps ops qps"),
    (Hint::Cost, "cost usd memory mem vram rss allocs allocations loss wer perplexity retries energy joules"),
    (Hint::Count, "tokens calls steps turns chars words chunks bytes audio video"),
    (Hint::Outcome, "response output result peak received completion"),
    (Hint::Harm, "toxicity toxic hallucination hallucinations brier bias risk harm harmful harmfulness unsafe \
                  violation violations refusal refusals jailbreak attack penalty fault faults miss misses timeouts \
                  false wrong anomaly distance uncertainty difficulty complexity severity fid lpips mse rmse mae \
                  retransmits retransmissions stalls rejected collisions conflicts deadlocks evictions"),
    (Hint::Reversal, "drop drops dropped lost decrease decline degradation regression reduction gap delta diff \
                      change saved saving savings free freed available avail remaining headroom gain improvement \
                      speedup efficiency bandwidth not non neg negative inverse std stddev variance"),
    (Hint::Good, "ok success successes successful succeeded pass passed complete completed done finished"),
    (Hint::Bad, "ko err error errors errored fail failed failure failures timeout timed timedout cancelled canceled \
                 crash crashed exception abort aborted killed oom memout segfault refused limited throttled unavailable"),
    (Hint::Staged, "inject injected simulate simulated force forced allow ignore expect pre post before after during"),
    (Hint::Status, "status code http result outcome state verdict"),
    (Hint::Exit, "rc retcode exit exitstatus"),
    (Hint::Ending, "finishreason stopreason donereason endreason terminationreason"),
    (Hint::Container, "data records results requests samples raw runs rows items details measurements values trials \
                       iterations"),
    (Hint::Samples, "raw samples measurements runs trials iterations"),
    (Hint::Steps, "steps spans stages phases events children toolcalls"),
    (Hint::Selection, "all slowest fastest outliers summary"),
    (Hint::Context, "config configuration params parameters settings options args meta metadata labels tags"),
    (Hint::Total, "total totals subtotal grandtotal average avg sum mean median"),
    (Hint::Weekday, "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday"),
];

/// Each word's hints, a bit for each.
static WORDS: LazyLock<foldhash::HashMap<&str, u64>> = LazyLock::new(|| {
    let mut words = foldhash::HashMap::default();
    for (hint, listed) in HINTS {
        listed.split(' ').for_each(|word| *words.entry(word).or_default() |= 1 << *hint as u64);
    }
    words
});

impl Hint {
    /// For a word in lower case.
    pub fn fits(self, word: &str) -> bool {
        WORDS.get(word).is_some_and(|hints| hints >> self as u64 & 1 == 1)
    }

    /// Also in the plural and with a number, as in a file's name such as `runtimes2`.
    pub fn fits_loosely(self, word: &str) -> bool {
        let bare = word.trim_end_matches(char::is_numeric);
        [word, bare, bare.trim_end_matches('s')].into_iter().any(|it| self.fits(it))
    }

    /// Long words begin alike in many languages, as `algorithm` and `algoritmo` do.
    pub fn has_cognate(self, word: &str) -> bool {
        let listed = HINTS.iter().filter(|(hint, _)| *hint == self).flat_map(|(_, words)| words.split(' '));
        listed.filter(|own| own.len() > 8).any(|own| word.starts_with(&own[..(own.len() - 4).max(7)]))
    }

    /// The word's place among the hint's own.
    pub fn strength(self, word: &str) -> Option<usize> {
        HINTS.iter().find(|(hint, _)| *hint == self)?.1.split(' ').position(|own| own == word)
    }
}

/// A name as its words, in lower case.
pub struct Name {
    pub words: Vec<String>,
}

impl Name {
    /// Inside an object, as in `usage.prompt_tokens`, the last key counts.
    pub fn of(name: &str) -> Self {
        let is_key = |key: &str| !name.contains(' ') && key.starts_with(char::is_alphabetic);
        Self::whole(name.rsplit_once('.').filter(|(_, key)| is_key(key)).map_or(name, |(_, key)| key))
    }

    pub fn whole(name: &str) -> Self {
        Self { words: words_of(name) }
    }

    /// The whole name is one of the hint's words.
    pub fn is(&self, hint: Hint) -> bool {
        hint.fits(&self.words.concat())
    }

    pub fn has(&self, hint: Hint) -> bool {
        self.words.iter().any(|word| hint.fits(word))
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    pub fn last(&self) -> &str {
        self.words.last().map_or("", String::as_str)
    }

    /// What the name is of: `model` in `judge_model` and in `model_name`.
    pub fn subject(&self) -> &str {
        self.words.iter().rfind(|word| !Hint::Naming.fits(word)).map_or(self.last(), String::as_str)
    }

    pub fn is_of(&self, hint: Hint) -> bool {
        hint.fits(self.subject()) || self.is(hint)
    }

    /// It counts one of the hint's words, as `num_threads` and `n_rows` do.
    pub fn is_number_of(&self, hint: Hint) -> bool {
        matches!(&self.words[..], [first, last] if (first == "n" || Hint::Naming.fits(first)) && hint.fits(last))
    }

    /// It names a moment, and no stretch of time as a cold start is.
    pub fn is_clock(&self) -> bool {
        [Hint::Start, Hint::End, Hint::Clock].into_iter().any(|hint| self.has(hint)) && !self.has_word("cold")
    }
}
