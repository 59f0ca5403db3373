//! A condition on a column, as `--where`, `--failed` and a recipe's `keep` write it.

use std::cmp::Ordering;

use crate::{Error, Result};

/// The value of the label that marks the records which meet a condition on something that is no label.
pub const MET: &str = "true";

#[derive(Debug, Clone, Copy)]
pub struct ColumnTest<'t> {
    pub column: &'t str,
    pub relation: &'static str,
    /// Empty for a record without a value.
    pub value: &'t str,
}

impl<'t> ColumnTest<'t> {
    pub fn parse(text: &'t str) -> Result<Self> {
        let malformed = || {
            Error::new(format!(
                "`{text}` is no condition: write LABEL=VALUE or LABEL!=VALUE, or use <, <=, > or >= with a number"
            ))
        };
        let place = text.find(['=', '<', '>']).ok_or_else(malformed)?;
        let (column, rest) = text.split_at(place - usize::from(text[..=place].ends_with("!=")));
        let relation = ["!=", "<=", ">=", "<", ">", "="].into_iter().find(|it| rest.starts_with(it));
        let relation = relation.ok_or_else(malformed)?;
        let test = Self { column: column.trim(), relation, value: rest[relation.len()..].trim() };
        if test.is_range() && test.value.parse::<f64>().is_err() { Err(malformed()) } else { Ok(test) }
    }

    pub fn is_range(&self) -> bool {
        self.relation.starts_with(['<', '>'])
    }

    /// Numbers are compared as numbers, and other text whatever its letter case.
    pub fn holds(&self, value: &str) -> bool {
        let order = match (value.parse::<f64>(), self.value.parse::<f64>()) {
            (Ok(own), Ok(wanted)) => own.partial_cmp(&wanted),
            _ => value.eq_ignore_ascii_case(self.value).then_some(Ordering::Equal),
        };
        self.orders(order)
    }

    /// Whether a value that compares so with the condition's meets it.
    pub fn orders(&self, order: Option<Ordering>) -> bool {
        match (self.relation, order) {
            ("!=", order) => order != Some(Ordering::Equal),
            (_, None) => false,
            (relation, Some(Ordering::Less)) => relation.starts_with('<'),
            (relation, Some(Ordering::Equal)) => relation.ends_with('='),
            (relation, Some(Ordering::Greater)) => relation.starts_with('>'),
        }
    }
}
