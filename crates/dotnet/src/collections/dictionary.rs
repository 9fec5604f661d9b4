//! Dictionaries.

use crate::prelude::*;

pub struct Dictionary;

impl Object for Dictionary {
    fn type_name(&self) -> &str {
        "Dictionary"
    }
}

impl Dictionary {
    pub fn of(_: &mut Call, _: &Value) -> Result<Rc<Self>> {
        Err(unsupported("dictionaries"))
    }

    pub fn from_map(_: &mut Call, _: &'static str, _: &Value) -> Result {
        Err(unsupported("dictionaries"))
    }
}
