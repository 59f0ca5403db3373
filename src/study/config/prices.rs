//! `[[price]]`: what tokens cost, for records that do not say so themselves.

use rust_decimal::Decimal;
use serde::Deserialize;
use toml::Spanned;

use crate::{Error, Result};

const PER_MILLION: Decimal = Decimal::from_parts(1, 0, 0, false, 6);

/// US dollars for a million tokens. A price that names no model and no mode is the default.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Price {
    model: Option<String>,
    mode: Option<String>,
    input_per_million: Spanned<Decimal>,
    output_per_million: Spanned<Decimal>,
}

/// The tokens of a record or of one model call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tokens {
    pub input: Option<u64>,
    pub output: Option<u64>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Prices(Vec<Price>);

impl Prices {
    /// `None` where no price applies, or a count that would cost something is not recorded.
    /// `models` are the names that the one model goes by.
    pub fn cost_of(&self, tokens: Tokens, mode: &str, models: &[&str]) -> Result<Option<Decimal>> {
        let applies = |price: &&Price| {
            price.model.as_deref().is_none_or(|model| models.iter().any(|name| name.eq_ignore_ascii_case(model)))
                && price.mode.as_deref().is_none_or(|own| own == mode)
        };
        let closest = self.0.iter().filter(applies).max_by_key(|price| (price.model.is_some(), price.mode.is_some()));
        let Some(price) = closest.filter(|_| tokens != Tokens::default()) else { return Ok(None) };
        let mut cost = Decimal::ZERO;
        for (count, rate) in [(tokens.input, &price.input_per_million), (tokens.output, &price.output_per_million)] {
            let rate = rate.get_ref();
            let Some(count) = count.or(rate.is_zero().then_some(0)) else { return Ok(None) };
            let added = (Decimal::from(count) * PER_MILLION).checked_mul(*rate).and_then(|part| cost.checked_add(part));
            cost = added.ok_or_else(|| Error::new(format!("{count} tokens cost more than a decimal can hold")))?;
        }
        Ok(Some(cost.normalize()))
    }

    /// An error comes with the value that it is about.
    pub(super) fn validate(&self) -> std::result::Result<(), (&Spanned<Decimal>, Error)> {
        for (index, price) in self.0.iter().enumerate() {
            let rates = [&price.input_per_million, &price.output_per_million];
            if let Some(negative) = rates.into_iter().find(|rate| *rate.get_ref() < Decimal::ZERO) {
                return Err((negative, Error::new("a price cannot be negative")));
            }
            if self.0[..index].iter().any(|earlier| (&earlier.model, &earlier.mode) == (&price.model, &price.mode)) {
                let error = Error::new("an earlier [[price]] is for the same model and mode");
                return Err((&price.input_per_million, error));
            }
        }
        Ok(())
    }
}
