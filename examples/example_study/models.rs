//! Four made-up language models answer the same questions, in shuffled turns, at four levels of concurrency.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::world::World;

pub const HEADER: &str = "simulated,environment,model,case,concurrency,started_at,status,latency_ms,ttft_ms,\
                          input_tokens,output_tokens,tokens_per_s,correct";
/// Enough to bound a p95 at each concurrency.
const QUESTIONS: usize = 75;
const CONCURRENCIES: [u32; 4] = [1, 4, 16, 32];

struct Model {
    name: &'static str,
    ttft_ms: f64,
    tokens_per_s: f64,
    /// It is right on the questions that are easier than this, on a scale from 0 to 1.
    skill: f64,
    /// The share of requests that it turns away at the highest concurrency.
    overload: f64,
}

/// `finch` and `heron` take the same time in all, so a ranking should not tell them apart.
const MODELS: [Model; 4] = [
    Model { name: "dipper", ttft_ms: 90.0, tokens_per_s: 240.0, skill: 0.66, overload: 0.0 },
    Model { name: "finch", ttft_ms: 170.0, tokens_per_s: 120.0, skill: 0.80, overload: 0.0 },
    Model { name: "heron", ttft_ms: 330.0, tokens_per_s: 145.0, skill: 0.84, overload: 0.05 },
    Model { name: "stork", ttft_ms: 520.0, tokens_per_s: 68.0, skill: 0.99, overload: 0.0 },
];

struct Question {
    number: usize,
    difficulty: f64,
    input_tokens: f64,
    output_tokens: f64,
}

/// The rows of a CSV file.
pub fn run(mut world: World) -> Vec<String> {
    let question = |number| Question {
        number,
        difficulty: world.random.random(),
        input_tokens: world.around(420.0, 0.3).round(),
        output_tokens: world.around(110.0, 0.15),
    };
    let (questions, mut rows) = (Vec::from_iter((1..=QUESTIONS).map(question)), Vec::new());
    for question in &questions {
        let mut concurrencies = CONCURRENCIES;
        concurrencies.shuffle(&mut world.random);
        for concurrency in concurrencies {
            let mut turns = MODELS.each_ref();
            turns.shuffle(&mut world.random);
            rows.extend(turns.map(|model| row(model, question, concurrency, &mut world)));
        }
    }
    rows
}

fn row(model: &Model, question: &Question, concurrency: u32, world: &mut World) -> String {
    let load = f64::from(concurrency) / f64::from(CONCURRENCIES[3]);
    let names = format!("true,staging,{},q{},{concurrency}", model.name, question.number);
    if world.random.random_bool(model.overload * load) {
        let elapsed_ms = world.around(12.0, 0.3);
        return format!("{names},{},503,{elapsed_ms:.1},,,,,", world.tick(elapsed_ms));
    }
    let ttft_ms = world.around(model.ttft_ms * (1.0 + 0.5 * load), 0.2);
    let tokens_per_s = world.around(model.tokens_per_s / (1.0 + 0.5 * load), 0.1);
    let output_tokens = world.around(question.output_tokens, 0.1).round();
    let elapsed_ms = ttft_ms + output_tokens / tokens_per_s * 1e3;
    let is_right = question.difficulty + world.random.random_range(-0.15..0.15) < model.skill;
    format!(
        "{names},{},200,{elapsed_ms:.1},{ttft_ms:.1},{},{output_tokens},{tokens_per_s:.1},{}",
        world.tick(elapsed_ms / f64::from(concurrency)),
        question.input_tokens,
        u8::from(is_right)
    )
}
