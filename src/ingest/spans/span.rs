//! One span, with the few attributes that matter to a benchmark.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rust_decimal::Decimal;

use super::parts::SpanParts;
use crate::ingest::fields::{Field, Value, is_http_success, is_one_of};
use crate::study::{Config, Tokens};
use crate::{Error, Result};

// OpenTelemetry's current names, its earlier ones, then OpenInference's.
const INPUT_TOKENS: &[&str] = &["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"];
const CACHED_TOKENS: &[&str] = &[
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
];
const OUTPUT_TOKENS: &[&str] =
    &["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"];
const HTTP_STATUS: &[&str] = &["http.response.status_code", "http.status_code"];
const MODEL: &[&str] = &["gen_ai.request.model", "gen_ai.response.model", "llm.model_name"];
const OPERATION: &[&str] = &["gen_ai.operation.name", "openinference.span.kind"];

const MODEL_CALLS: &[&str] = &["chat", "generate_content", "text_completion", "embeddings", "LLM", "EMBEDDING"];
const DELEGATIONS: &[&str] = &["execute_tool", "invoke_agent", "agent_run", "TOOL", "AGENT"];
const ENTRY_KINDS: &[&str] = &["2", "SERVER", "5", "CONSUMER", "LOCAL_ROOT"];

/// Each attribute's value, under its key as the field's name.
pub type Attributes<'a> = Vec<Field<'a>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    ModelCall,
    /// A tool or an agent: a model call inside it is another than the one around it.
    Delegation,
    Other,
}

pub struct Span {
    pub line: u32,
    pub trace_id: String,
    pub id: String,
    pub parent: Option<String>,
    pub name: Option<String>,
    pub service: Option<String>,
    /// Whether it serves a call from another process, whose own span may well be elsewhere. `None` without a kind.
    pub is_entry: Option<bool>,
    pub start_ns: i64,
    pub end_ns: i64,
    pub error: Option<String>,
    pub mode: Option<String>,
    pub case: Option<String>,
    pub operation: Operation,
    pub models: Vec<String>,
    pub response_id: Option<String>,
    pub tokens: Tokens,
    pub cost_usd: Option<Decimal>,
}

impl Span {
    /// `own` are the span's attributes, and `resource` those of the process that emitted it.
    pub fn new(parts: SpanParts, own: &Attributes, resource: &Attributes, config: &Config) -> Result<Self> {
        let SpanParts { line, start_ns, end_ns, .. } = parts;
        if end_ns < start_ns {
            return Err(Error::new("the span ends before it starts").at_line(line));
        }
        let label = |key: Option<&str>| {
            key.and_then(|key| attribute(own, key).or(attribute(resource, key))).map(owned).transpose()
        };
        // A kind is written `SERVER`, `SPAN_KIND_SERVER` or `SpanKind.SERVER`.
        let is_entry =
            |kind: &str| is_one_of(kind.trim_start_matches("SPAN_KIND_").trim_start_matches("SpanKind."), ENTRY_KINDS);
        let kinds = [parts.kind.as_ref(), attribute(own, "aws.span.kind")].into_iter().flatten();
        let name = parts.name.as_ref().map(owned).transpose()?.filter(|name| !name.is_empty());
        let models: Vec<String> =
            MODEL.iter().filter_map(|key| attribute(own, key)).map(owned).collect::<Result<_>>()?;
        let stated = first(own, OPERATION).map(owned).transpose()?;
        let operation = match stated.as_deref().or(name.as_deref().and_then(|name| name.split(' ').next())) {
            Some(word) if is_one_of(word, DELEGATIONS) => Operation::Delegation,
            Some(word) if is_one_of(word, MODEL_CALLS) => Operation::ModelCall,
            _ if stated.is_none() && !models.is_empty() => Operation::ModelCall,
            _ => Operation::Other,
        };
        // The conventions leave a server's span unmarked on a 4xx, but the request got no answer.
        let status = first(own, HTTP_STATUS).and_then(|status| status.whole::<i64>().ok());
        let refusal = status.filter(|status| *status >= 200 && !is_http_success(*status));
        Ok(Self {
            line,
            trace_id: hex_id(&parts.trace_id)?,
            id: hex_id(&parts.id)?,
            parent: parts.parent.as_ref().map(hex_id).transpose()?.filter(|id| id.bytes().any(|digit| digit != b'0')),
            name,
            service: label(Some("service.name"))?,
            is_entry: kinds.map(|kind| kind.text().is_ok_and(|kind| is_entry(&kind))).max(),
            start_ns,
            end_ns,
            error: parts.error.or(refusal.map(|status| format!("status {status}"))),
            mode: label(config.traces.mode.as_deref())?,
            case: label(config.traces.case.as_deref())?,
            operation,
            models,
            response_id: attribute(own, "gen_ai.response.id").map(owned).transpose()?.filter(|id| !id.is_empty()),
            tokens: tokens_of(own)?,
            cost_usd: attribute(own, "cost_usd").map(Field::decimal).transpose()?,
        })
    }

    pub fn duration_ns(&self) -> u64 {
        self.end_ns.abs_diff(self.start_ns)
    }
}

pub fn attribute<'f, 'a>(attributes: &'f Attributes<'a>, key: &str) -> Option<&'f Field<'a>> {
    attributes.iter().find(|attribute| attribute.name == key && !matches!(attribute.value, Value::Null))
}

fn first<'f, 'a>(attributes: &'f Attributes<'a>, keys: &[&str]) -> Option<&'f Field<'a>> {
    keys.iter().find_map(|key| attribute(attributes, key))
}

fn owned(field: &Field) -> Result<String> {
    Ok(field.text()?.into_owned())
}

fn tokens_of(attributes: &Attributes) -> Result<Tokens> {
    let count = |keys| first(attributes, keys).map(Field::whole::<u64>).transpose();
    let (input, cached_input) = (count(INPUT_TOKENS)?, count(CACHED_TOKENS)?);
    // The conventions make cached tokens a part of the input. Where there are more of them, they were counted apart.
    let apart = cached_input.filter(|cached| Some(*cached) > input).unwrap_or(0);
    Ok(Tokens { input: input.map(|input| input.saturating_add(apart)), cached_input, output: count(OUTPUT_TOKENS)? })
}

/// OTLP asks for hex, but generic protobuf writers give base64, which for 8 or 16 bytes ends in `=`.
fn hex_id(field: &Field) -> Result<String> {
    let id = field.text()?;
    if !id.ends_with('=') {
        return Ok(id.trim_start_matches("0x").to_ascii_lowercase());
    }
    let bytes = BASE64_STANDARD.decode(&*id).map_err(|_| field.refuse("an id in hex or base64"))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
