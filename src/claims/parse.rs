//! Reads claims and markers. A mistake is pointed at, with the nearest valid name.

use unicode_width::UnicodeWidthStr;

use super::quantity::{Dimension, Quantity};
use super::syntax::{Directive, Exhibit, ExhibitKind, Figure, Part, Relation, Scope, Statistic, Term, Test};
use crate::analysis::Selection;
use crate::phrase::plain;
use crate::stats::Percentile;
use crate::study::Study;
use crate::{Error, Result};

const STATISTICS: [&str; 6] = ["p50", "p95", "p99", "success", "answered", "agreement"];

pub fn test(text: &str, study: &Study) -> Result<Test> {
    Parser::whole(text, study, Parser::test)
}

pub fn directive(text: &str, study: &Study) -> Result<Directive> {
    Parser::whole(text, study, Parser::directive)
}

struct Parser<'a> {
    text: &'a str,
    /// How far it has read, and where the last token began.
    position: usize,
    token_start: usize,
    study: &'a Study,
}

impl<'a> Parser<'a> {
    fn whole<T>(text: &'a str, study: &'a Study, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        let mut parser = Self { text, position: 0, token_start: 0, study };
        let parsed = read(&mut parser).and_then(|value| match parser.rest() {
            "" => Ok(value),
            rest => Err(Error::new(format!("`{rest}` is left over"))),
        });
        parsed.map_err(|error| {
            let indent = " ".repeat(plain(&text[..parser.token_start]).width());
            Error::new(format!("{}\n    {}\n    {indent}^", error.message, plain(text)))
        })
    }

    /// Moves to the next token, and returns all that is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        self.token_start = self.position;
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.position += if is_next { token.len() } else { 0 };
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(Error::new(format!("expected `{token}`"))) }
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let token = rest[..rest.find(|letter| !belongs(letter)).unwrap_or(rest.len())].trim_end();
        self.position += token.len();
        token
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.'))
    }

    /// Bare up to the next comma or bracket, or in quotes.
    fn name(&mut self) -> Result<&'a str> {
        let rest = self.rest();
        let Some(quote) = rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
            let name = self.take_while(|letter| !matches!(letter, ',' | ')'));
            return if name.is_empty() { Err(Error::new("expected a name")) } else { Ok(name) };
        };
        let (name, _) = rest[1..].split_once(quote).ok_or_else(|| Error::new("this quote is never closed"))?;
        self.position += name.len() + 2;
        Ok(name)
    }

    fn mode(&mut self) -> Result<String> {
        let name = self.name()?;
        self.study.mode_named(name).map(|_| name.to_owned())
    }

    /// Reads `, key=value` up to the closing bracket. `own` takes the values of `keys`.
    fn options(&mut self, keys: &[&str], mut own: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<Scope> {
        let (mut scope, mut seen) = (Scope::default(), Vec::new());
        while self.eat(",") {
            let (key, known) = (self.word(), ["run", "env"].iter().chain(keys).copied());
            if !known.clone().any(|known| known == key) {
                return Err(Error::unknown("option", key, known));
            } else if seen.contains(&key) {
                return Err(Error::new(format!("`{key}` is given twice")));
            }
            seen.push(key);
            self.expect("=")?;
            match key {
                "run" => scope.run = Some(self.study.raw(self.study.run_named(self.name()?)?.name).to_owned()),
                "env" => scope.environment = Some(self.name()?.parse()?),
                _ => own(self, key)?,
            }
        }
        self.expect(")").map(|()| scope)
    }

    fn term(&mut self) -> Result<Term> {
        let statistic = match self.word() {
            "success" => Statistic::Success,
            "answered" => Statistic::Answered,
            "agreement" => Statistic::Agreement,
            "" => return Err(Error::new("expected a figure, such as p50(verified)")),
            "median" => return Err(Error::unknown("figure", "median", ["p50"])),
            word => Statistic::Latency(word.parse().map_err(|_| Error::unknown("figure", word, STATISTICS))?),
        };
        self.expect("(")?;
        let (mode, mut selection) = (self.mode()?, Selection::NORMAL);
        let scope = self.options(&["class", "of"], |parser, key| {
            match (key, parser.name()?) {
                ("class", class) => selection.class = class.parse()?,
                _ if statistic.dimension() != Dimension::Time => return Err(Error::new("`of` is for percentiles")),
                (_, "answered") => selection.answered_only = true,
                (_, other) => return Err(Error::unknown("choice for `of`", other, ["answered"])),
            }
            Ok(())
        })?;
        Ok(Term { statistic, mode, selection, scope })
    }

    /// The second term of a difference or a comparison. A run or environment on either side holds for both.
    fn partner(&mut self, first: &mut Term) -> Result<Term> {
        self.rest();
        let start = self.position;
        let mut second = self.term()?;
        self.token_start = start;
        let (a, b) = (&first.scope, &second.scope);
        let clash = match () {
            _ if first.statistic != second.statistic => "both sides must be the same figure",
            _ if first.selection != second.selection => "both sides must have the same `class` and `of`",
            _ if a.run.is_some() && b.run.is_some() && a.run != b.run => {
                "modes are compared within one run, never across two"
            }
            _ if a.environment.zip(b.environment).is_some_and(|(a, b)| a != b) => "no figure mixes two environments",
            _ => "",
        };
        if !clash.is_empty() {
            return Err(Error::new(clash));
        }
        let scope = Scope { run: a.run.clone().or(b.run.clone()), environment: a.environment.or(b.environment) };
        (first.scope, second.scope) = (scope.clone(), scope);
        Ok(second)
    }

    fn percentile_partner(&mut self, first: &mut Term) -> Result<Term> {
        if first.statistic.dimension() != Dimension::Time {
            return Err(Error::new("only percentiles have a difference; compare rates with < or >"));
        }
        self.partner(first)
    }

    fn figure(&mut self) -> Result<Figure> {
        let is_bracketed = self.eat("(");
        let mut term = self.term()?;
        let minus = (self.eat("-") || self.eat("−")).then(|| self.percentile_partner(&mut term)).transpose()?;
        if is_bracketed {
            self.expect(")")?;
        }
        let part = self.eat(".").then(|| self.word().parse()).transpose()?;
        if part == Some(Part::K) && term.statistic.dimension() == Dimension::Time {
            return Err(Error::new("a percentile has no `k`; its parts are lo, hi and n"));
        }
        Ok(Figure { term, minus, part })
    }

    fn quantity(&mut self) -> Result<Quantity> {
        let found = Quantity::find(self.rest())?.filter(|found| found.number.start == 0);
        let found = found.ok_or_else(|| Error::new("expected a number"))?;
        self.position += found.end;
        Ok(found.quantity)
    }

    fn quantity_for(&mut self, figure: &Figure) -> Result<Quantity> {
        self.quantity().and_then(|quantity| quantity.require(figure.dimension()).map(|()| quantity))
    }

    fn test(&mut self) -> Result<Test> {
        let mut figure = self.figure()?;
        let is_single = figure.minus.is_none() && figure.part.is_none();
        if self.eat("==") || self.eat("=") {
            return self.quantity_for(&figure).map(|quantity| Test::Equals(figure, quantity));
        }
        if is_single && self.eat("~") {
            let other = self.percentile_partner(&mut figure.term)?;
            self.expect("within")?;
            let margin = self.quantity()?;
            if margin.dimension() == Dimension::Count || margin.value() <= 0.0 {
                return Err(Error::new("a margin is a positive time or per cent, as in `within 10%`"));
            }
            return Ok(Test::Alike(figure.term, other, margin));
        }
        let relations = [
            ("<=", true, true),
            (">=", false, true),
            ("≤", true, true),
            ("≥", false, true),
            ("<", true, false),
            (">", false, false),
        ];
        let found = relations.into_iter().find(|(token, ..)| self.eat(token));
        let (_, is_below, or_equal) = found.ok_or_else(|| Error::new("expected =, <, <=, >, >= or ~"))?;
        let relation = Relation { is_below, or_equal };
        if is_single && self.rest().starts_with(char::is_alphabetic) {
            return self.partner(&mut figure.term).map(|other| Test::Ordered(figure.term, relation, other));
        }
        self.quantity_for(&figure).map(|quantity| Test::Bounded(figure, relation, quantity))
    }

    fn directive(&mut self) -> Result<Directive> {
        let start = self.position;
        match self.word() {
            "claim" => self.claim().map(Directive::Claim),
            "table" => self.exhibit(ExhibitKind::Table).map(Directive::Exhibit),
            "chart" => self.exhibit(ExhibitKind::Chart { as_png: false }).map(Directive::Exhibit),
            word if word.is_empty() || STATISTICS.contains(&word) || word.parse::<Percentile>().is_ok() => {
                self.position = start;
                self.figure().map(Directive::Number)
            }
            word => Err(Error::unknown("marker", word, STATISTICS.into_iter().chain(["claim", "table", "chart"]))),
        }
    }

    fn claim(&mut self) -> Result<String> {
        self.expect("(")?;
        let (id, known) = (self.name()?, self.study.config.claims.iter().map(|claim| claim.id.get_ref().as_str()));
        if !known.clone().any(|known| known == id) {
            return Err(Error::unknown("[[claim]] in report.toml with the id", id, known));
        }
        self.expect(")").map(|()| id.to_owned())
    }

    fn exhibit(&mut self, mut kind: ExhibitKind) -> Result<Exhibit> {
        self.expect("(")?;
        let (name, mut a, mut b) = (self.name()?.to_owned(), None, None);
        let keys: &[&str] = if kind == ExhibitKind::Table { &["a", "b"] } else { &["a", "b", "format"] };
        let scope = self.options(keys, |parser, key| {
            match key {
                "a" => a = Some(parser.mode()?),
                "b" => b = Some(parser.mode()?),
                _ => match parser.name()? {
                    format @ ("svg" | "png") => kind = ExhibitKind::Chart { as_png: format == "png" },
                    other => return Err(Error::unknown("format", other, ["svg", "png"])),
                },
            }
            Ok(())
        })?;
        if a.is_some() != b.is_some() {
            return Err(Error::new("`a` and `b` go together"));
        }
        Ok(Exhibit { kind, name, scope, pair: a.zip(b) })
    }
}
