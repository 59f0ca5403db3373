//! Removes credentials, URL queries, cloud account ids and home paths from a string.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex, RegexSet};

/// A character of a value that nothing quotes.
const BARE: &str = r#"(?u:[^\x00-\x20"'<>`])"#;
const VALUE: &str = r#"(?u:"[^"]*"|'[^']*'|[^\x00-\x20"',;&)}]+)"#;
/// What stands between a name and its value in code, JSON and a Python tuple.
const IS: &str = r#"(?:\\?["']?\s*[=:]|["'],)\s*\\?"#;
const PASSWORDS: &str = "password|passwd|pwd|passphrase|secret";
const KEYS: &str = "token|credentials?|signature|sig|cookie|session[_-]?id|[_-]auth|[_-]key(?:[_-]?id)?|\
     (?:api|access|account|private|secret|subscription) ?key(?:id)?";
const ACCOUNTS: &str = "account|project|subscription|tenant|client|directory|application|identifier|organi[sz]ation";
const HOME: &str = "~";
const UUID: &str = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

/// What the group `it` matches is replaced, if it passes the test.
struct Rule {
    pattern: String,
    replacement: &'static str,
    test: fn(&str) -> bool,
    /// Compiled when first needed, since most studies need few.
    compiled: OnceLock<Regex>,
}

fn rule(pattern: impl std::fmt::Display, replacement: &'static str, test: fn(&str) -> bool) -> Rule {
    Rule { pattern: format!("(?i-u){pattern}"), replacement, test, compiled: OnceLock::new() }
}

fn always(_: &str) -> bool {
    true
}

/// Words have no long stretches, and none that mix digits or several capitals in.
fn looks_random(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|run| {
        let unusual = run.bytes().filter(|byte| !byte.is_ascii_lowercase()).count();
        run.len() >= 20 || (run.len() >= 6 && unusual >= 2)
    })
}

fn credentials() -> Vec<Rule> {
    let secret = |pattern: String, test| rule(pattern, "[secret]", test);
    vec![
        secret(r"(?<it>-----BEGIN [A-Z ]*PRIVATE KEY-----(?su:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$))".into(), always as fn(&str) -> bool),
        // After `user:` up to the last @, because passwords hold @ and /. Digits and a / are a port instead.
        rule(r"://(?<it>(?u:[^\x00-\x20/:@\[]+:[0-9]*[^0-9\x00-\x20/][^\x00-\x20]*@|[^\x00-\x20/]*@))", "", always),
        rule(format!(r"://{BARE}*?(?<it>[?#]{BARE}*[\w=%&/-])"), "", always),
        rule(format!(r"(?:/|\.[a-z]{{2,}}){BARE}*?(?<it>\?{BARE}*={BARE}*)"), "", always),
        secret(r"/(?<it>bot\d+:[\w-]{16,}|[a-z0-9]{24,})".into(), |it| it.contains(|digit: char| digit.is_ascii_digit()) || it.matches(char::is_uppercase).count() > 6),
        secret(format!(r#"(?:authorization{IS}["']?|cookie\s*:\s*)(?<it>(?u:[^"'\r\n]+))"#), always),
        secret(r"\b(?:bearer|basic)\s+(?<it>[\w.~+/=-]{6,})".into(), |it| looks_random(it) || it.trim_end_matches('.').contains(['.', '=', '_'])),
        secret(r"\bbearer\s+(?<it>[\w.~+/=-]{6,})".into(), |it| it.contains(|letter: char| letter == '-' || letter.is_ascii_digit())),
        secret(format!(r"(?:{PASSWORDS}){IS}(?<it>{VALUE})"), always),
        secret(format!(r"(?:{KEYS}){IS}(?<it>{VALUE})"), |it| it.trim_matches(['"', '\'']).len() > 3),
        secret(format!(r"\s--?[\w-]*(?:{PASSWORDS}|{KEYS})\s+(?<it>{VALUE})"), |it| !it.starts_with('-')),
        secret(format!(r#"\s(?:-u|--user)[\s=]+(?<it>["']?{BARE}+:{BARE}+["']?)"#), always),
        secret(format!(r"\b(?:mysql|mariadb)\w*\s(?u:.*?)-p(?<it>{VALUE})"), always),
        secret(format!(r#"\b(?:{PASSWORDS}|token|key)(?:\s+[a-z]+)?[\s:=]+["']?(?<it>[\w~+/=*-]{{12,}})"#), looks_random),
        secret(r"(?-i)(?<it>eyJ[\w-]{5,}\.[\w-]{5,}(?:\.[\w-]*)?|(?:AKIA|ASIA)[A-Z0-9]{12,}|AIza[\w-]{20,}|ya29\.[\w.-]{10,})".into(), always),
        secret(r"(?-i)(?:\b|\\[nt])(?<it>(?:sk|pk|rk|gh[pousr]|github_pat|hf|gsk|npm|glpat|xox[abeprs])[-_][\w-]{10,})".into(), looks_random),
    ]
}

fn accounts() -> Vec<Rule> {
    let account = |pattern: String, test| rule(pattern, "[account]", test);
    vec![
        rule(format!(r"(?<it>arn(?::|%3A)aws{BARE}*[\w*])"), "[arn]", always),
        account(
            r"\b(?:subscriptions|resourceGroups|tenants|projects)/(?<it>[\w.-]*\w)".into(),
            always as fn(&str) -> bool,
        ),
        account(format!(r"(?:{ACCOUNTS})[_ -]?(?:id|number){IS}(?<it>{VALUE})"), always),
        account(
            format!(
                r#"(?:(?:{ACCOUNTS})(?: id)?[\s:=]+["']?|(?:microsoftonline\.com|windows\.net)/)(?<it>{UUID}|\d{{9,}}|\d{{4}}-\d{{4}}-\d{{4}})"#
            ),
            always,
        ),
        account(r#"project[\s:=]+["']?(?<it>(?-i:[a-z][a-z0-9-]{4,28}[a-z0-9]))"#.into(), |it| {
            it.contains(|letter: char| !letter.is_ascii_lowercase())
        }),
        account(r"\b(?<it>org-[a-z0-9]{12,})".into(), looks_random),
        // An AWS account id or a Google project number, but no part of an amount, and no round number.
        account(r"(?:^|(?u:[^0-9.])|[a-z]\.)(?<it>\d{12})(?:$|(?u:[^0-9.]|\.[^0-9])|\.$)".into(), |it| {
            !it.ends_with("000000")
        }),
        rule(r"(?<it>[\w.+-]+)@(?:[a-z0-9-]+\.)+[a-z]{2,}", "[user]", always),
    ]
}

fn homes() -> Vec<Rule> {
    let name = r#"(?u:[^\x00-\x20\\/"':]+)"#;
    vec![
        rule(format!(r#"(?<it>\b[a-z]:(?:\\+|/)Users(?:\\+|/){name}(?:(?: {name})+[\\/])?)"#), HOME, always),
        // The first choice takes up a route of a web service, which is no folder.
        rule(
            format!(
                r"(?-i)(?:\b(?:GET|PUT|POST|PATCH|DELETE) |https?://){BARE}*|(?<it>(?:^|/data/|/export/|/var/|/mnt/[a-z]/|/)(?:(?:home|Users)/{name}(?: [A-Z]{name}/)?)|(?:^|\B/)root/)"
            ),
            HOME,
            always,
        ),
    ]
}

static RULES: LazyLock<(RegexSet, Vec<Rule>)> = LazyLock::new(|| {
    let rules: Vec<Rule> = [credentials(), accounts(), homes()].into_iter().flatten().collect();
    (RegexSet::new(rules.iter().map(|rule| &rule.pattern)).expect("the patterns are fixed"), rules)
});

pub fn remove(text: &str) -> Cow<'_, str> {
    let (any, rules) = &*RULES;
    any.matches(text).into_iter().fold(text.into(), |text, matched| rules[matched].apply(&text).into())
}

impl Rule {
    fn apply(&self, text: &str) -> String {
        let pattern = self.compiled.get_or_init(|| Regex::new(&self.pattern).expect("the pattern is fixed"));
        let (mut safe, mut copied) = (String::new(), 0);
        // Each search starts where the last secret ended, since what closed one may open the next.
        let next = |from| pattern.captures_at(text, from);
        let after = |found: &Captures| found.name("it").unwrap_or(found.get_match()).end();
        for it in std::iter::successors(next(0), |found| next(after(found))).filter_map(|found| found.name("it")) {
            if (self.test)(it.as_str()) {
                // A name with a space in it is known to end only by the separator after it, which stays.
                let end = it.start() + it.as_str().trim_end_matches(['/', '\\']).len();
                safe.extend([&text[copied..it.start()], self.replacement]);
                copied = if self.replacement == HOME { end } else { it.end() };
            }
        }
        safe + &text[copied..]
    }
}
