//! Names a case after its request, so that equal requests pair however they were written.

use crate::Result;
use crate::ingest::fields::{Field, Fields, Value, is_same_name};

const CONVERSION: [&str; 4] = ["amount", "source_currency", "target_currencies", "target_currency"];

/// `100 USD to EUR, CHF` for a conversion, and its sorted fields for any other request.
pub fn case_name(request: &Field) -> Result<String> {
    if !request.is_object() {
        return spelled(request);
    }
    let fields = request.object()?;
    let [amount, source, targets, target] = CONVERSION.map(|name| fields.get(name));
    let (Some(amount), Some(source), Some(targets)) = (amount, source, targets.or(target)) else {
        return entries(&fields, &[]);
    };
    let targets = if targets.is_list() { elements(targets)? } else { spelled(targets)? };
    let conversion = format!("{} {} to {targets}", number(amount)?, spelled(source)?);
    let rest = entries(&fields, &CONVERSION)?;
    Ok(if rest.is_empty() { conversion } else { format!("{conversion} ({rest})") })
}

fn number(field: &Field) -> Result<String> {
    field.decimal().map(|number| number.normalize().to_string()).or_else(|_| spelled(field))
}

fn spelled(field: &Field) -> Result<String> {
    Ok(match field.value {
        Value::Null => field.written().into_owned(),
        Value::Json([b'{', ..]) => format!("{{{}}}", entries(&field.object()?, &[])?),
        Value::Json([b'[', ..]) => format!("[{}]", elements(field)?),
        // Only a bare number: the string "007" may well differ from "7".
        Value::Json([b'-' | b'0'..=b'9', ..]) if let Ok(number) = field.decimal() => number.normalize().to_string(),
        _ => field.text()?.into_owned(),
    })
}

fn elements(list: &Field) -> Result<String> {
    Ok(list.list()?.iter().map(spelled).collect::<Result<Vec<_>>>()?.join(", "))
}

fn entries(fields: &Fields, except: &[&str]) -> Result<String> {
    let mut entries = Vec::new();
    for field in fields.all.iter().filter(|field| !matches!(field.value, Value::Null)) {
        if !except.iter().any(|name| is_same_name(name, &field.name)) {
            let value = if field.name == "amount" { number(field)? } else { spelled(field)? };
            entries.push(format!("{}={value}", field.name));
        }
    }
    entries.sort();
    Ok(entries.join(", "))
}
