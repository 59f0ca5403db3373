//! What one of Inspect's logs must know of the others: which attempts were retried, and what tells the modes apart.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::Result;
use crate::ingest::fields::{Field, Fields, words_of};

/// A longer value may be a prompt, and is not published in a mode's name.
const LONGEST_VALUE: usize = 24;
/// Nor is the value of an argument with one of these words in its name.
const SECRETS: [&str; 6] = ["key", "token", "secret", "password", "auth", "credentials"];

type Arguments = BTreeMap<String, String>;
/// A sample's id and its epoch.
pub type Attempt = (String, Option<String>);

/// What was evaluated, and when.
#[derive(Clone)]
pub struct Subject {
    pub model: String,
    pub task: String,
    pub solver: Option<String>,
    /// Of the solver and of the model.
    arguments: Arguments,
    /// A retry keeps it.
    task_id: Option<String>,
    /// When the log was created, to the second, and whether it was finished.
    age: (Option<i64>, bool),
}

#[derive(Default)]
pub struct Logs {
    /// By the last part of their names.
    models: HashMap<String, HashSet<String>>,
    /// By model, task and solver.
    arguments: HashMap<(String, String, Option<String>), IndexSet<Arguments>>,
    /// By the task's id.
    newest: HashMap<(String, Attempt), (Option<i64>, bool)>,
}

impl Subject {
    pub fn of(eval: &Fields, is_finished: bool) -> Result<Self> {
        let text = |field: &Field| Ok(field.text()?.into_owned());
        let mut arguments = Arguments::new();
        for given in ["solver_args", "model_args"].iter().filter_map(|key| eval.get(key)) {
            let value = |it: &Field| it.text().unwrap_or_else(|_| it.written()).into_owned();
            arguments.extend(given.object()?.all.iter().map(|it| (it.name.to_string(), value(it))));
        }
        Ok(Self {
            model: text(eval.require("model")?)?,
            task: text(eval.require("task")?)?,
            solver: eval.read("solver", text)?,
            arguments,
            task_id: eval.read("task_id", text)?.filter(|id| !id.is_empty()),
            age: (eval.get("created").and_then(|created| created.instant_ns().ok()), is_finished),
        })
    }

    /// `openai/gpt-4o` is `gpt-4o`.
    pub fn short_name(&self) -> &str {
        self.model.rsplit('/').next().unwrap_or_default()
    }

    fn setup(&self) -> (String, String, Option<String>) {
        (self.model.clone(), self.task.clone(), self.solver.clone())
    }
}

impl Logs {
    pub fn add(&mut self, subject: &Subject, attempts: &[Attempt]) {
        self.models.entry(subject.short_name().to_owned()).or_default().insert(subject.model.clone());
        self.arguments.entry(subject.setup()).or_default().insert(subject.arguments.clone());
        for key in attempts.iter().filter_map(|attempt| Some((subject.task_id.clone()?, attempt.clone()))) {
            let newest = self.newest.entry(key).or_insert(subject.age);
            *newest = subject.age.max(*newest);
        }
    }

    /// Whether a later log of the same task holds this attempt too.
    pub fn is_superseded(&self, subject: &Subject, attempt: &Attempt) -> bool {
        subject.task_id.clone().is_some_and(|id| self.newest[&(id, attempt.clone())] > subject.age)
    }

    /// The model, with its provider only where two serve it, and with the arguments in which its logs differ.
    pub fn mode(&self, subject: &Subject) -> String {
        let name = if self.models[subject.short_name()].len() > 1 { &subject.model } else { subject.short_name() };
        let all = &self.arguments[&subject.setup()];
        let said = |(key, value): (&String, &String)| {
            let values = IndexSet::<_>::from_iter(all.iter().map(|arguments| arguments.get(key)));
            let is_plain = value.len() <= LONGEST_VALUE
                && !value.contains(char::is_whitespace)
                && !words_of(key).iter().any(|word| SECRETS.contains(&&**word));
            let number = values.get_index_of(&Some(value)).unwrap_or_default() + 1;
            (values.len() > 1).then(|| if is_plain { format!("{key}={value}") } else { format!("{key} {number}") })
        };
        let telling = Vec::from_iter(subject.arguments.iter().filter_map(said));
        if telling.is_empty() { name.to_owned() } else { format!("{name} ({})", telling.join(", ")) }
    }
}
