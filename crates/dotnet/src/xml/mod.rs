//! `System.Xml` and `System.Xml.Linq`.

pub mod linq;
mod select;
mod tree;
mod write;

use crate::prelude::*;

pub const TYPES: &[&[Type]] = &[];

pub struct Handle {
    pub node: Rc<tree::Node>,
}

impl Object for Handle {
    fn type_name(&self) -> &str {
        "XNode"
    }
}
