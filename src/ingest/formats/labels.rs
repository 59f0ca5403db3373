//! Labels that a tool lets its user name.

use std::borrow::Cow;

const WITH_MEANING: [&str; 6] = ["run", "environment", "phase", "mode", "class", "case"];

/// A benchmark's parameter `mode` is not our mode, so it becomes `param_mode`.
pub fn users_label<'n>(prefix: &str, name: &'n str) -> Cow<'n, str> {
    if WITH_MEANING.contains(&name) { format!("{prefix}_{name}").into() } else { name.into() }
}
