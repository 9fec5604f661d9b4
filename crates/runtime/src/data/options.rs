//! The map of options that a reader takes last.

use bscript_source::{Code, Fault};

use crate::{Error, Map, Result, Value, ValueExt};

pub(super) struct Options(Map);

impl Options {
    /// Refuses a key that is not `known`.
    pub fn new(given: Option<&Value>, known: &[&str]) -> Result<Self> {
        let map = given
            .map(ValueExt::expect_map)
            .transpose()?
            .unwrap_or_default();
        match map.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => {
                let fault = Fault::new(Code::BadArgument, format!("there is no option `{key}`"))
                    .suggest(key, known);
                Err(fault
                    .hint(format!("the options are `{}`", known.join("`, `")))
                    .into())
            }
            None => Ok(Self(map)),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_unit())
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key)
            .map(|value| Ok(value.expect_text()?.into()))
            .transpose()
    }

    pub fn count(&self, key: &str) -> Result<Option<usize>> {
        let count = |value: &Value| {
            value
                .expect_int()?
                .try_into()
                .map_err(|_| wrong(key, "cannot be negative"))
        };
        self.get(key).map(count).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        let flag = |value: &Value| {
            value
                .as_bool()
                .map_err(|_| wrong(key, "must be `true` or `false`"))
        };
        self.get(key).map(flag).transpose()
    }

    /// One ASCII character, or none for an empty text.
    pub fn character(&self, key: &str) -> Result<Option<Option<u8>>> {
        let character = |text: String| match text.as_bytes() {
            [] => Ok(None),
            [byte] if !matches!(byte, b'\r' | b'\n') => Ok(Some(*byte)),
            _ => Err(wrong(key, "must be one ASCII character")),
        };
        self.text(key)?.map(character).transpose()
    }
}

pub(super) fn wrong(key: &str, why: &str) -> Error {
    Error::new(Code::BadArgument, format!("the option `{key}` {why}"))
}
