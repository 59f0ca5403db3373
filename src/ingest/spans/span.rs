//! One span, with the few attributes that matter to a benchmark.

use rust_decimal::Decimal;

use crate::ingest::fields::{Field, Fields, Value};
use crate::ingest::outcomes::message;
use crate::ingest::values::is_one_of;
use crate::study::{Config, Tokens};
use crate::{Error, Result};

// OpenTelemetry's current names, its earlier ones, then OpenInference's.
const INPUT_TOKENS: &[&str] = &["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"];
const OUTPUT_TOKENS: &[&str] =
    &["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"];
const MODEL: &[&str] = &["gen_ai.request.model", "gen_ai.response.model", "llm.model_name"];
const ENTRY_KINDS: &[&str] = &["2", "SERVER", "SPAN_KIND_SERVER", "5", "CONSUMER", "SPAN_KIND_CONSUMER", "LOCAL_ROOT"];

/// Each attribute's value, under its key as the field's name.
pub type Attributes<'a> = Vec<Field<'a>>;

pub struct Span {
    pub line: u32,
    pub trace_id: String,
    pub id: String,
    pub parent: Option<String>,
    /// Whether it serves a call from another process, whose own span may well be elsewhere. `None` without a kind.
    pub is_entry: Option<bool>,
    pub start_ns: i64,
    pub end_ns: i64,
    pub error: Option<String>,
    pub mode: Option<String>,
    pub case: Option<String>,
    pub models: Vec<String>,
    pub response_id: Option<String>,
    pub tokens: Tokens,
    pub cost_usd: Option<Decimal>,
}

impl Span {
    /// `own` are the span's attributes, and `resource` those of the process that emitted it.
    pub fn read(span: &Fields, own: &Attributes, resource: &Attributes, config: &Config) -> Result<Self> {
        let first = |keys: &[&str]| keys.iter().find_map(|key| find(own, key));
        let label = |key: &Option<String>| {
            key.as_deref().and_then(|key| find(own, key).or(find(resource, key))).map(owned).transpose()
        };
        let (start_ns, end_ns) =
            (instant(span, "startTimeUnixNano", "start_time")?, instant(span, "endTimeUnixNano", "end_time")?);
        if end_ns < start_ns {
            return Err(Error::new("the span ends before it starts").at_line(span.line));
        }
        let is_an_id = |id: &String| id.bytes().any(|digit| digit != b'0');
        Ok(Self {
            line: span.line,
            trace_id: hex_id(span.require("traceId")?)?,
            id: hex_id(span.require("spanId")?)?,
            parent: span.read("parentSpanId", hex_id)?.filter(is_an_id),
            is_entry: ([span.get("kind"), find(own, "aws.span.kind")].into_iter().flatten())
                .map(|kind| kind.text().is_ok_and(|kind| is_one_of(&kind, ENTRY_KINDS)))
                .max(),
            start_ns,
            end_ns,
            error: span.read("status", error_of)?.flatten(),
            mode: label(&config.traces.mode)?,
            case: label(&config.traces.case)?,
            models: MODEL.iter().filter_map(|key| find(own, key)).map(owned).collect::<Result<_>>()?,
            response_id: find(own, "gen_ai.response.id").map(owned).transpose()?.filter(|id| !id.is_empty()),
            tokens: Tokens {
                input: first(INPUT_TOKENS).map(Field::whole).transpose()?,
                output: first(OUTPUT_TOKENS).map(Field::whole).transpose()?,
            },
            cost_usd: find(own, "cost_usd").map(Field::decimal).transpose()?,
        })
    }

    pub fn duration_ns(&self) -> u64 {
        self.end_ns.abs_diff(self.start_ns)
    }
}

fn find<'f, 'a>(attributes: &'f Attributes<'a>, key: &str) -> Option<&'f Field<'a>> {
    attributes.iter().find(|attribute| attribute.name == key && !matches!(attribute.value, Value::Null))
}

fn owned(field: &Field) -> Result<String> {
    Ok(field.text()?.into_owned())
}

fn instant(span: &Fields, in_ns: &str, in_any_form: &str) -> Result<i64> {
    span.get(in_any_form).map_or_else(|| span.require(in_ns)?.whole(), Field::instant_ns)
}

fn error_of(status: &Field) -> Result<Option<String>> {
    let is_error = |code: &Field| code.text().map(|code| is_one_of(&code, &["2", "ERROR", "STATUS_CODE_ERROR"]));
    if !status.is_object() {
        return Ok(is_error(status)?.then(|| "failed".to_owned()));
    }
    let status = status.object()?;
    let has_failed = status.get("code").or(status.get("status_code")).map(is_error).transpose()? == Some(true);
    let said = status.get("message").or(status.get("description")).map(Field::text).transpose()?;
    Ok(has_failed.then(|| message([said])))
}

/// OTLP asks for hex, but generic protobuf writers give base64, which for 8 or 16 bytes ends in `=`.
fn hex_id(field: &Field) -> Result<String> {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let id = field.text()?;
    if !id.ends_with('=') {
        return Ok(id.trim_start_matches("0x").to_ascii_lowercase());
    }
    let (mut hex, mut pending, mut bits) = (String::new(), 0, 0);
    for letter in id.trim_end_matches('=').bytes() {
        let sextet = memchr::memchr(letter, BASE64).ok_or_else(|| field.refuse("an id in hex or base64"))?;
        (pending, bits) = (((pending << 6) | sextet) & 0xffff, bits + 6);
        if bits >= 8 {
            bits -= 8;
            hex += &format!("{:02x}", (pending >> bits) & 0xff);
        }
    }
    Ok(hex)
}
