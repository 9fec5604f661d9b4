//! `System.IO`.

use crate::prelude::*;

pub const TYPES: &[&[Type]] = &[];

pub fn full_path(call: &Call, path: &str) -> String {
    call.resolve(path).display().to_string()
}
