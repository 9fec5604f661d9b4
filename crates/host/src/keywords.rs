//! Reading a server's connection string.

use bscript_metadata::{Files, Result, Target};
use bscript_source::{Code, Fault, nearest};

pub(crate) const YES: &[&str] = &["true", "yes", "on", "1"];
pub(crate) const NO: &[&str] = &["false", "no", "off", "0"];

/// The meaning of a keyword's value, which is one of `choices` in any letter case and spacing.
pub(crate) fn choice<T: Copy>(
    target: &Target,
    synonyms: &[&str],
    choices: &[(&[&str], T)],
) -> Result<Option<T>> {
    let Some(written) = target.get(synonyms) else {
        return Ok(None);
    };
    let value = written.to_lowercase().replace([' ', '-'], "");
    let found = choices
        .iter()
        .find(|(spellings, _)| spellings.contains(&value.as_str()));
    found.map(|(_, meaning)| Some(*meaning)).ok_or_else(|| {
        let known: Vec<&str> = choices.iter().map(|(spellings, _)| spellings[0]).collect();
        wrong(format!(
            "`{written}` is no value that bscript knows for `{}`",
            synonyms[0]
        ))
        .hint(format!("it knows `{}`", known.join("`, `")))
    })
}

pub(crate) fn flag(target: &Target, synonyms: &[&str]) -> Result<bool> {
    Ok(choice(target, synonyms, &[(YES, true), (NO, false)])?.unwrap_or(false))
}

/// The content of the file that a keyword names.
pub(crate) fn file(
    target: &Target,
    synonyms: &[&str],
    files: &dyn Files,
) -> Result<Option<Vec<u8>>> {
    target
        .get(synonyms)
        .map(|written| files.read(&files.resolve(&target.folder, written)))
        .transpose()
}

/// Refuses a near miss of a keyword that decides where or how safely to connect. Providers have
/// hundreds of others, which only tune them.
pub(crate) fn check_spelling(target: &Target, important: &[&[&str]]) -> Result<()> {
    let common = [
        Target::SERVER,
        Target::DATABASE,
        Target::USER,
        Target::PASSWORD,
        Target::TOKEN,
    ];
    let known = || {
        important
            .iter()
            .chain(&common)
            .flat_map(|synonyms| synonyms.iter())
    };
    for keyword in target
        .keywords()
        .filter(|keyword| !known().any(|known| known == keyword))
    {
        let is_slip = |meant: &&&str| meant.len() > 5 && meant.len().abs_diff(keyword.len()) <= 1;
        if let Some(meant) = nearest(keyword, known().filter(is_slip)) {
            return Err(wrong(format!(
                "the connection string has the unknown keyword `{keyword}`"
            ))
            .hint(format!("did you mean `{meant}`?")));
        }
    }
    Ok(())
}

pub(crate) fn port(text: &str) -> Result<u16> {
    text.trim()
        .parse()
        .map_err(|_| wrong(format!("`{text}` is no port number")))
}

pub(crate) fn wrong(message: impl Into<String>) -> Fault {
    Fault::new(Code::ConnectionString, message)
}
