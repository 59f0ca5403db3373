//! Finds the names that a claim or a marker holds.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u:\w)\((?:"[^"]*"|'[^']*'|[^()])*"#).expect("the pattern is fixed"));
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?<lead>\( *|, *(?:[a-z_]+ *= *)?)(?:"(?<a>[^"]*)"|'(?<b>[^']*)'|(?<bare>[^,()]*[^,() ]))"#)
        .expect("the pattern is fixed")
});

/// `text` with each argument of a call, as in `p50(NAME, run=NAME)`, replaced where `rename` gives another.
pub fn with_arguments(text: &str, rename: impl Fn(&str) -> Option<String>) -> String {
    if !text.contains('(') {
        return text.to_owned();
    }
    let argument = |found: &Captures| {
        let name = ["a", "b", "bare"].into_iter().find_map(|group| found.name(group));
        match name.and_then(|name| rename(name.as_str())) {
            Some(name) if name.contains('"') => format!("{}'{name}'", &found["lead"]),
            Some(name) if name.contains([' ', ',', '(', ')', '=', '\'']) => format!("{}\"{name}\"", &found["lead"]),
            Some(name) => format!("{}{name}", &found["lead"]),
            None => found[0].to_owned(),
        }
    };
    CALL.replace_all(text, |call: &Captures| ARGUMENT.replace_all(&call[0], argument).into_owned()).into_owned()
}
