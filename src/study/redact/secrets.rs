//! Removes credentials, URL queries, cloud account ids and home paths from a string.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// A character of a value that nothing quotes.
const BARE: &str = r#"(?u:[^\x00-\x20"'<>`])"#;
const SECRET_WORDS: &str = "token|secret|password|passwd|pwd|passphrase|credentials?|signature|sig|cookie|session[_-]?id|\
     (?:api|access|account|private|secret|subscription|functions?)[_ -]?key(?:[_-]?id)?";
const ACCOUNT_WORDS: &str = "(?:account|project|subscription|tenant|client)(?:[_ -]?(?:id|number))";
const UUID: &str = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

/// Patterns and what replaces them, in the order that they apply.
fn rules() -> Vec<(String, &'static str)> {
    let value = r#"(?u:"[^"]*"|'[^']*'|[^\x00-\x20"',;&)}]+)"#;
    vec![
        (r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?su:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)".into(), "[secret]"),
        // After `user:` up to the last @, because passwords hold @ and /. Digits and a / are a port instead.
        (r"://(?u:[^\x00-\x20/:@\[]+:[0-9]*[^0-9\x00-\x20/][^\x00-\x20]*@|[^\x00-\x20/]*@)".into(), "://"),
        (format!(r"(://{BARE}*?)[?#]{BARE}*[\w=%&/-]"), "$1"),
        (format!(r"((?:/|\.[a-z]{{2,}}){BARE}*?)\?{BARE}*={BARE}*"), "$1"),
        (format!(r"\barn:aws[a-z-]*:{BARE}*[\w*]"), "[arn]"),
        (format!(r"\barn%3Aaws{BARE}*\w"), "[arn]"),
        (r#"\b((?:proxy-)?authorization\\?["']?\s*[=:]\s*\\?["']?)(?u:[^"'\r\n]+)"#.into(), "$1[secret]"),
        (r#"\b((?:set-)?cookie\s*:\s*)(?u:[^"'\r\n]+)"#.into(), "$1[secret]"),
        (r"\b(bearer\s+)[\w.~+/=-]*(?:[\d_.=-][\w.~+/=-]{5}|[\w.~+/=-]{5}[\d_=-]|[a-z]{16})[\w.~+/=-]*".into(), "$1[secret]"),
        (r"\b(basic\s+)(?:[a-z0-9+/]{8,}={1,2}|[a-z0-9+/]{20,})".into(), "$1[secret]"),
        (format!(r#"((?:{SECRET_WORDS})\\?["']?\s*[=:]\s*)\\?{value}"#), "$1[secret]"),
        (format!(r"(\s--?[\w-]*(?:{SECRET_WORDS})\s+){value}"), "$1[secret]"),
        (format!(r#"(\s(?:-u|--user)[\s=]+)["']?{BARE}+:{BARE}+["']?"#), "$1[secret]"),
        (format!(r"\b((?:{SECRET_WORDS}|key)\s+['\x22]?)[\w.~+/=-]*\d[\w.~+/=-]{{11,}}"), "$1[secret]"),
        (r"\beyJ[\w-]{5,}\.[\w-]{5,}(?:\.[\w-]*)?".into(), "[secret]"),
        (r"(?-i)\b(?:(?:AKIA|ASIA)[A-Z0-9]{12,}|AIza[\w-]{20,}|ya29\.[\w.-]{10,}|(?:sk|pk|rk)[-_][\w-]{16,}|(?:gh[pousr]|github_pat|hf|gsk|npm)_\w{16,}|(?:glpat|xox[abeprs])-[\w-]{10,})".into(), "[secret]"),
        (r"\b((?:subscriptions|resourceGroups|tenants)/|projects/)[\w.-]+(/|\b)".into(), "$1[account]$2"),
        (format!(r#"\b({ACCOUNT_WORDS}\\?["']?\s*[=:]\s*)\\?{value}"#), "$1[account]"),
        (format!(r#"\b((?:{ACCOUNT_WORDS}|account|project|subscription|tenant|client)[\s:=]+["']?)(?:{UUID}|\d{{9,}}|\d{{4}}-\d{{4}}-\d{{4}})"#), "$1[account]"),
        (format!(r"(microsoftonline\.com/|windows\.net/){UUID}"), "$1[account]"),
        // An AWS account id or a Google project number, but not the decimals or the whole part of an amount.
        (r"(^|(?u:[^0-9.])|[a-z]\.)\d{12}($|(?u:[^0-9.]|\.[^0-9])|\.$)".into(), "$1[account]$2"),
        (r"[\w.+-]+@((?:[a-z0-9-]+\.)+[a-z]{2,})".into(), "[user]@$1"),
        (r#"\b[a-z]:(?:\\+|/)Users(?:\\+|/)(?u:[^\\/"':\r\n]+([\\/])|[^\x00-\x20\\/"':]+)"#.into(), "~$1"),
        (r#"(^|(?u:[^a-z0-9_.~-])|file://)(?-i:/mnt/[a-z]|/var)?(?-i:/(?:home|Users)/(?u:[^\x00-\x20/"':]+)|/root\b)"#.into(), "$1~"),
    ]
}

static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let compile = |pattern| Regex::new(&format!("(?i-u){pattern}")).expect("the pattern is fixed");
    rules().into_iter().map(|(pattern, replacement)| (compile(pattern), replacement)).collect()
});

pub fn remove(text: &str) -> Cow<'_, str> {
    RULES.iter().fold(Cow::Borrowed(text), |text, (pattern, replacement)| {
        match pattern.replace_all(&text, *replacement) {
            Cow::Owned(safer) => Cow::Owned(safer),
            Cow::Borrowed(_) => text,
        }
    })
}
