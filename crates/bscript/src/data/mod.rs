//! The embedding program's data, as scripts see it.

mod arguments;
mod serializer;

use std::sync::Arc;

use bscript_runtime::data::Tree;
use bscript_runtime::{Map, Value, ValueExt};
use bscript_source::{Code, Fault};
use serde::Serialize;

pub(crate) use arguments::arguments;

/// Any serializable value, converted once so that many renders and threads can share it.
///
/// Scripts read it in place; one that changes a list or map changes its own copy. A struct's fields
/// keep their order, and match in any letter case, with or without underscores: C#'s `DataType`
/// finds `data_type`.
#[derive(Clone)]
pub struct Data(Arc<Tree>);

impl Data {
    /// Converts `value`. It fails for a map whose keys are not text or numbers, an integer beyond
    /// 64 bits, or a value nested past the limit.
    pub fn new(value: &impl Serialize) -> Result<Data, Fault> {
        serializer::convert(value).map(Data).map_err(|error| {
            Fault::new(
                Code::BadArgument,
                format!("cannot give this data to a script: {error}"),
            )
        })
    }

    pub(crate) fn to_value(&self) -> Value {
        self.0.value()
    }

    pub(crate) fn to_properties(&self) -> Result<Map, Fault> {
        let value = self.to_value();
        if value.is_unit() {
            return Ok(Map::new());
        }
        value.expect_map().map_err(|_| {
            Fault::new(
                Code::BadProperty,
                "a template's properties must be given as a struct or a map",
            )
        })
    }
}
