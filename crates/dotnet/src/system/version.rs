//! `Version`.

use crate::prelude::*;
use crate::values::string;

/// Its four numbers. One that was not given is -1.
pub struct Version([i32; 4]);

impl Version {
    /// What it is compared by.
    pub fn magnitude(&self) -> i128 {
        self.0
            .iter()
            .fold(0, |all, &part| (all << 32) + i128::from(part))
    }

    fn of(parts: impl Iterator<Item = Option<i32>>) -> Option<Value> {
        let mut parts: Vec<_> = parts
            .map(|part| part.filter(|&part| part >= 0))
            .collect::<Option<_>>()?;
        (2..=4)
            .contains(&parts.len())
            .then(|| parts.resize(4, -1))?;
        Some(handle(Self(parts.try_into().ok()?)))
    }

    fn parse(text: &str) -> Option<Value> {
        Self::of(text.split('.').map(|part| part.trim().parse().ok()))
    }
}

impl Object for Version {
    fn type_name(&self) -> &str {
        "Version"
    }

    fn plain(&self) -> Option<Value> {
        Some(
            self.0
                .iter()
                .filter(|&&part| part >= 0)
                .map(i32::to_string)
                .collect::<Vec<_>>()
                .join(".")
                .into(),
        )
    }
}

pub const TYPES: &[Type] = &[Type::new(
    "System",
    "class Version : IComparable",
    &[
        row(
            "void new(string version); \
             void new(int major, int minor, int build = 0, int revision = 0); \
             static Version Parse(string input);",
            |a| match string(a.at(0)) {
                Some(text) => Version::parse(&text)
                    .ok_or_else(|| exception::malformed("The text is not a version.", &text)),
                None => Version::of((0..a.count()).map(|part| a.int(part).ok()?.try_into().ok()))
                    .ok_or_else(exception::out_of_range),
            },
        ),
        row(
            "static bool TryParse(string input, out Version result);",
            |a| a.try_out(Version::parse(&a.text_or_empty(0)?), Value::UNIT),
        ),
        row("int Major;", |a| ok(i64::from(a.this::<Version>()?.0[0]))),
        row("int Minor;", |a| ok(i64::from(a.this::<Version>()?.0[1]))),
        row("int Build;", |a| ok(i64::from(a.this::<Version>()?.0[2]))),
        row("int Revision;", |a| {
            ok(i64::from(a.this::<Version>()?.0[3]))
        }),
    ],
)];
