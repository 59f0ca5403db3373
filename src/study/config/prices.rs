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
    /// Without it, input that was read from a cache costs as much as any other.
    cached_input_per_million: Option<Spanned<Decimal>>,
    output_per_million: Spanned<Decimal>,
}

/// The tokens of a record or of one model call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tokens {
    pub input: Option<u64>,
    /// The part of the input that was read from the provider's cache.
    pub cached_input: Option<u64>,
    pub output: Option<u64>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Prices(Vec<Price>);

impl Prices {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `models` are the names that the one model goes by.
    fn closest(&self, mode: &str, models: &[&str]) -> Option<&Price> {
        let applies = |price: &&Price| {
            price.model.as_deref().is_none_or(|model| models.iter().any(|name| name.eq_ignore_ascii_case(model)))
                && price.mode.as_deref().is_none_or(|own| own == mode)
        };
        self.0.iter().filter(applies).max_by_key(|price| (price.model.is_some(), price.mode.is_some()))
    }

    /// Whether some of these tokens came from a cache, and their price has no rate for that.
    pub fn overcharges(&self, tokens: Tokens, mode: &str, models: &[&str]) -> bool {
        tokens.cached_input > Some(0)
            && self.closest(mode, models).is_some_and(|price| price.cached_input_per_million.is_none())
    }

    /// `None` where no price applies, or a count that would cost something is not recorded.
    pub fn cost_of(&self, tokens: Tokens, mode: &str, models: &[&str]) -> Result<Option<Decimal>> {
        let Some(price) = self.closest(mode, models).filter(|_| tokens != Tokens::default()) else { return Ok(None) };
        let cached = tokens.cached_input.unwrap_or(0);
        let parts = [
            (tokens.input.map(|input| input.saturating_sub(cached)), &price.input_per_million),
            (Some(cached), price.cached_input_per_million.as_ref().unwrap_or(&price.input_per_million)),
            (tokens.output, &price.output_per_million),
        ];
        let mut cost = Decimal::ZERO;
        for (count, rate) in parts {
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
            let rates = [&price.input_per_million, &price.output_per_million].into_iter();
            if let Some(negative) =
                rates.chain(&price.cached_input_per_million).find(|it| *it.get_ref() < Decimal::ZERO)
            {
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
