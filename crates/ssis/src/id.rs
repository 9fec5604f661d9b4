//! Ids that derive from names, so that the same input gives the same bytes.

use std::fmt;

use uuid::Uuid;

use crate::xml::{Text, Value};

/// A `DTSID`. It prints in upper case and braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guid(Uuid);

impl Guid {
    /// What all other ids derive from. Changing it changes every package that users have built.
    pub const ROOT: Self = Self(Uuid::from_u128(0x6b1f_0c52_93d7_4e0a_8a44_2f5c_d1e7_b390));

    /// The id of the `kind` of thing that has this name within `self`.
    pub fn derive(self, kind: &str, name: &str) -> Self {
        Self(Uuid::new_v5(
            &self.0,
            [kind, "\0", name].concat().as_bytes(),
        ))
    }

    /// Reads a GUID, with or without braces. All zeros is how Biml says "none".
    pub fn parse(text: &str) -> Option<Self> {
        Uuid::try_parse(text.trim())
            .ok()
            .filter(|id| !id.is_nil())
            .map(Self)
    }

    /// The 32 digits alone, in lower case.
    pub fn digits(self) -> String {
        self.0.simple().to_string()
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.braced().encode_upper(&mut Uuid::encode_buffer()))
    }
}

impl Value for Guid {
    fn write(&self, text: &mut Text) {
        text.push(self.0.braced().encode_upper(&mut Uuid::encode_buffer()));
    }
}
