//! In each format that can record it, an answer that becomes a failure, or is cut off, never improves its mode.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use report::analysis::{Evaluator, Scope, Statistic};
use report::stats::Rule;
use serde_json::{Value, json};

use crate::reading::{lines, study};
use crate::support::with;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Ending {
    Answered,
    /// At once, and without a score.
    Failed,
    /// Just before it would have answered.
    CutOff,
}

#[derive(Clone, Copy, Debug)]
struct Work {
    number: usize,
    seconds: f64,
    score: f64,
    ending: Ending,
}

impl Work {
    fn answered(&self) -> bool {
        self.ending == Ending::Answered
    }

    fn ran_s(&self) -> f64 {
        if self.ending == Ending::Failed { 0.001 } else { self.seconds }
    }

    fn case(&self) -> usize {
        self.number / 3
    }

    fn status(&self) -> u32 {
        if self.answered() { 200 } else { 429 }
    }

    fn error(&self) -> Option<&'static str> {
        (!self.answered()).then_some("busy")
    }
}

fn csv(header: &str, all: &[Work], row: fn(&Work) -> String) -> String {
    all.iter().fold(format!("{header}\n"), |text, work| text + &row(work) + "\n")
}

fn each(all: &[Work], value: impl Fn(&Work) -> Value) -> Vec<Value> {
    all.iter().map(value).collect()
}

fn table(all: &[Work]) -> String {
    csv("mode,case,latency_s,status,score", all, |it| {
        let score = if it.answered() { it.score.to_string() } else { String::new() };
        format!("a,c{},{},{},{score}", it.case(), it.ran_s(), it.status())
    })
}

fn inspect(all: &[Work]) -> String {
    let samples = each(all, |it| {
        let ending = match it.ending {
            Ending::Answered => json!({"scores": {"judge": {"value": it.score}}}),
            Ending::Failed => json!({"error": {"message": "busy"}}),
            Ending::CutOff => json!({"limit": {"type": "token", "limit": 9}}),
        };
        with(json!({"id": it.case(), "epoch": it.number % 3, "total_time": it.ran_s()}), ending)
    });
    json!({"version": 2, "status": "success", "eval": {"task": "t", "model": "x/a"}, "samples": samples}).to_string()
}

fn promptfoo(all: &[Work]) -> String {
    lines(each(all, |it| {
        json!({
            "testIdx": it.number, "promptIdx": 0, "provider": {"id": "a"}, "vars": {"n": it.case()},
            "latencyMs": it.ran_s() * 1e3, "score": it.score, "success": true, "error": it.error(),
            "failureReason": if it.answered() { 0 } else { 2 }, "gradingResult": it.answered().then(|| json!({"pass": true})),
        })
    }))
}

fn guidellm(all: &[Work]) -> String {
    let ended = |ending| {
        each(&Vec::from_iter(all.iter().copied().filter(|it| it.ending == ending)), |it| {
            let (start, latency) = (1.8e9 + it.number as f64, (ending != Ending::CutOff).then(|| it.ran_s()));
            json!({"request_start_time": start, "request_end_time": start + it.ran_s(), "request_latency": latency})
        })
    };
    let requests = json!({
        "successful": ended(Ending::Answered), "errored": ended(Ending::Failed), "incomplete": ended(Ending::CutOff),
    });
    json!({"benchmarks": [{"type_": "generative_benchmark", "requests": requests}]}).to_string()
}

fn vllm(all: &[Work]) -> String {
    let (latencies, errors) = (each(all, |it| json!(it.ran_s())), each(all, |it| json!(it.error().unwrap_or(""))));
    json!({"completed": 1, "total_input_tokens": 1, "request_throughput": 1, "latencies": latencies, "errors": errors})
        .to_string()
}

fn llmperf(all: &[Work]) -> String {
    json!(each(all, |it| json!({"end_to_end_latency_s": it.ran_s(), "error_msg": it.error()}))).to_string()
}

fn hyperfine(all: &[Work]) -> String {
    let (times, codes) = (each(all, |it| json!(it.ran_s())), each(all, |it| json!(u8::from(!it.answered()))));
    json!({"results": [{"command": "a", "times": times, "exit_codes": codes}]}).to_string()
}

fn google(all: &[Work]) -> String {
    let rows = each(all, |it| {
        json!({
            "name": "a", "run_type": "iteration", "iterations": 1, "real_time": it.ran_s(), "cpu_time": it.ran_s(),
            "time_unit": "s", "error_occurred": !it.answered(), "error_message": it.error(),
        })
    });
    json!({"context": {"num_cpus": 1}, "benchmarks": rows}).to_string()
}

fn otlp(all: &[Work]) -> String {
    let spans = each(all, |it| {
        let start = 1_800_000_000_000_000_000 + it.number as u64 * 1_000_000_000;
        json!({
            "traceId": format!("{:032x}", it.number + 1), "spanId": "01", "name": "GET", "startTimeUnixNano": start,
            "endTimeUnixNano": start + (it.ran_s() * 1e9) as u64,
            "attributes": [{"key": "http.response.status_code", "value": {"intValue": it.status()}}],
        })
    });
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).to_string()
}

fn hey(all: &[Work]) -> String {
    let header = "response-time,DNS+dialup,DNS,Request-write,Response-delay,Response-read,status-code,offset";
    csv(header, all, |it| format!("{},0,0,0,0,0,{},{}", it.ran_s(), it.status(), it.number))
}

fn jmeter(all: &[Work]) -> String {
    csv("timeStamp,elapsed,label,responseCode,responseMessage,threadName,success", all, |it| {
        format!("18000000{:02}000,{:.0},a,{},OK,t 1-1,{}", it.number, it.ran_s() * 1e3, it.status(), it.answered())
    })
}

fn vegeta(all: &[Work]) -> String {
    lines(each(all, |it| {
        json!({
            "attack": "", "seq": it.number, "code": it.status(), "timestamp": format!("2027-01-01T00:00:{:02}Z", it.number),
            "latency": (it.ran_s() * 1e9) as u64, "bytes_out": 0, "bytes_in": 0, "error": it.error().unwrap_or(""),
        })
    }))
}

fn k6(all: &[Work]) -> String {
    lines(each(all, |it| {
        let tags = json!({"status": it.status().to_string(), "expected_response": it.answered().to_string()});
        let data =
            json!({"time": format!("2027-01-01T00:00:{:02}Z", it.number), "value": it.ran_s() * 1e3, "tags": tags});
        json!({"type": "Point", "metric": "http_req_duration", "data": data})
    }))
}

/// Signed so that lower is better, and `None` for what the format lacks.
fn figures(file: &str, text: String, format: &str) -> Vec<Option<f64>> {
    let study = study(&[(file, text)]);
    assert_eq!(study.inputs[0].format, format);
    let (evaluator, mode) = (Evaluator::new(&study).unwrap(), study.modes().next().unwrap());
    let figure = |(name, statistic, sign): (&str, Statistic, f64)| {
        let measure = study.measure_named(name).ok().filter(|it| statistic.check(&study, *it).is_ok())?;
        Some(sign * evaluator.point(&Scope::of(&[0]).figure(mode, measure, statistic), Rule::NearestRank)?)
    };
    let of_time = [(Statistic::P50, 1.0), (Statistic::P95, 1.0), (Statistic::Mean, 1.0), (Statistic::Success, -1.0)];
    let of_score = [Statistic::Mean, Statistic::PassAny(2), Statistic::PassAll(2)].map(|it| ("score", it, -1.0));
    of_time.map(|(it, sign)| ("elapsed_ms", it, sign)).into_iter().chain(of_score).map(figure).collect()
}

#[test]
fn failing_or_being_cut_off_improves_no_figure() {
    type Writer = fn(&[Work]) -> String;
    let formats: [(&str, &str, Writer); 13] = [
        ("table", "a.csv", table),
        ("Inspect", "a.json", inspect),
        ("promptfoo", "a.jsonl", promptfoo),
        ("guidellm", "a.json", guidellm),
        ("vLLM", "a.json", vllm),
        ("llmperf", "a.json", llmperf),
        ("hyperfine", "a.json", hyperfine),
        ("Google Benchmark", "a.json", google),
        ("OTLP traces", "a.json", otlp),
        ("hey", "a.csv", hey),
        ("JMeter", "a.jtl", jmeter),
        ("vegeta", "a.jsonl", vegeta),
        ("k6", "a.jsonl", k6),
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(21);
    for ((format, file, write), trial) in formats.into_iter().flat_map(|it| (0..24).map(move |trial| (it, trial))) {
        let work = |number| {
            let (seconds, grade) = (f64::from(random.random_range(10..900)) / 1e3, random.random_range(0.0..1.0_f64));
            let ending = if number > 1 && random.random_bool(0.1) { Ending::Failed } else { Ending::Answered };
            Work { number, seconds, score: if trial % 4 < 2 { grade } else { grade.round() }, ending }
        };
        let mut all = Vec::from_iter((0..12 + 3 * (trial % 3)).map(work));
        let before = figures(file, write(&all), format);
        let place = random.random_range(0..all.len());
        if all[place].answered() {
            all[place].ending = [Ending::Failed, Ending::CutOff][trial % 2];
        }
        let after = figures(file, write(&all), format);
        for (before, after) in before.iter().zip(&after).filter_map(|(before, after)| before.zip(*after)) {
            assert!(after >= before - 1e-9, "{format}: {before} became {after} in {all:?}");
        }
        assert!(before[0].is_some() && (format == "guidellm" || after[3] > Some(-1.0)), "{format} shows no failure");
    }
}

#[test]
fn failing_improves_no_measure_whichever_way_is_better_and_whatever_its_scale() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(22);
    let scales = [
        ("reward", "higher", -40.0..-2.0),
        ("reward", "higher", -0.9..0.9),
        ("drift", "lower", 0.0..0.9),
        ("drift", "lower", 2.0..40.0),
        ("memory_bytes", "lower", 1e3..1e6),
    ];
    for ((name, better, range), trial) in scales.iter().flat_map(|it| (0..12).map(move |trial| (it, trial))) {
        let sign = if *better == "lower" { 1.0 } else { -1.0 };
        let mut values = Vec::from_iter((0..12).map(|_| random.random_range::<f64, _>(range.clone())));
        // The worst records fail, which would help the most. Their script leaves a blank, or writes 0.
        values.sort_by(|a, b| (sign * b).total_cmp(&(sign * a)));
        let figures = |failed: usize| {
            let row = |(place, value): (usize, &f64)| match place < failed {
                true => format!("a,5,busy,{}\n", ["", "0"][trial % 2]),
                false => format!("a,5,,{value}\n"),
            };
            let table =
                format!("mode,elapsed_ms,error,{name}\n{}", String::from_iter(values.iter().enumerate().map(row)));
            let recipe = format!("[[table]]\nroles = {{ {name} = \"{better}\" }}\n");
            let study = study(&[("a.csv", table), ("report.toml", recipe)]);
            let (evaluator, mode) = (Evaluator::new(&study).unwrap(), study.modes().next().unwrap());
            [Statistic::Mean, Statistic::P50].map(|statistic| {
                let figure = Scope::of(&[0]).figure(mode, study.measure_named(name).unwrap(), statistic);
                sign * evaluator.point(&figure, Rule::NearestRank).unwrap()
            })
        };
        let (before, after) = (figures(trial % 3), figures(trial % 3 + 1 + trial / 6));
        assert!(after[0] >= before[0] && after[1] >= before[1], "{name} of {values:?}: {before:?} became {after:?}");
        assert!(trial % 3 > 0 || after[0] > before[0], "{name}: a failure costs nothing");
    }
}

/// How many of oak's records count as failed, where a column of this name has these values in turn.
fn failed_by(column: &str, values: &[&str]) -> String {
    let rows = String::from_iter((0..12).map(|it| format!("oak,1{it}.5,{}\n", values[it % values.len()])));
    let folder = crate::support::Folder::new();
    folder.write("in/r.csv", format!("mode,time_ms,{column}\n{rows}"));
    let holds =
        |count: &usize| folder.run(&["check", "in", "--claim", &format!("failed(oak).k = {count}")]).status == 0;
    [0, 3, 6].into_iter().find(holds).map_or("unknown".to_owned(), |count| count.to_string())
}

#[test]
fn a_word_of_failure_among_answers_fails_its_row() {
    assert_eq!(failed_by("result", &["SAT", "UNSAT", "MEMOUT", "TIMEOUT"]), "6");
    assert_eq!(failed_by("result", &["1000", "1037", "1074", "ERROR"]), "3");
    for (column, values) in
        [("result", ["SAT", "no error found"]), ("lang_code", ["en", "ko"]), ("benchmark", ["parse_ok", "parse_error"])]
    {
        assert_eq!(failed_by(column, &values), "unknown", "{column}");
    }
}

#[test]
fn the_usual_ways_to_write_no_error_fail_no_row() {
    for (column, none, some) in [
        ("exit_code", "0:0", "1:0"),
        ("err", "<nil>", "EOF"),
        ("error_code", "00000", "40001"),
        ("error", "cudaSuccess", "cudaErrorNoDevice"),
        ("error", "ESP_OK", "NOT_OK"),
    ] {
        assert_eq!(failed_by(column, &[none, none, none, some]), "3", "{none}");
    }
}
