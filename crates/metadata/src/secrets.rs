//! Keeps credentials out of snapshots and progress lines.

use std::borrow::Cow;

use bscript_source::{Code, Fault, redact};

use crate::Result;

/// Stands for a password in a recorded cell. A replay may connect with it, but not print it.
const WITHHELD: &str = "(withheld from the snapshot)";
/// A shorter password turns up in other words by chance, and masking those would give it away.
const SHORTEST_MASKED: usize = 6;

/// The text without what looks like a password, and without the passwords known to be in use.
pub(crate) fn mask(text: &str, known: &[String]) -> String {
    let known = known
        .iter()
        .filter(|secret| secret.len() >= SHORTEST_MASKED);
    known.fold(redact(text).into_owned(), |text, secret| {
        text.replace(secret, "***")
    })
}

fn has_any(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase().replace([' ', '_'], "");
    words.iter().any(|word| text.contains(word))
}

pub(crate) fn is_secret_column(name: &str) -> bool {
    has_any(
        name,
        &["password", "pwd", "secret", "accesstoken", "accountkey"],
    )
}

/// A cell as a snapshot may hold it. Metadata tables often list connection strings or logins.
pub(crate) fn withhold(text: &str, in_secret_column: bool) -> Cow<'_, str> {
    if in_secret_column && !text.is_empty() {
        return Cow::Borrowed(WITHHELD);
    }
    let is_connection = text.contains(['=', '@'])
        && has_any(
            text,
            &[
                "://",
                "password=",
                "pwd=",
                "accesstoken=",
                "accountkey=",
                "secret=",
            ],
        );
    match is_connection.then(|| redact(text)) {
        Some(Cow::Owned(masked)) if masked != text => Cow::Owned(masked.replace("***", WITHHELD)),
        _ => Cow::Borrowed(text),
    }
}

/// Refuses output that holds a withheld cell, since the recorded run printed something else there.
pub(crate) fn check_replayed(output: &str) -> Result<()> {
    if !output.contains(WITHHELD) {
        return Ok(());
    }
    let message = "the script prints a password that came from a query, and snapshots hold none";
    Err(Fault::new(Code::SnapshotMiss, message).hint(
        "take the password from `env(NAME)` or a package parameter, or run without `--snapshot`",
    ))
}
