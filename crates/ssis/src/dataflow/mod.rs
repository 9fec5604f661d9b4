//! Data flows.

mod data_type;

pub use data_type::{DEFAULT_CODE_PAGE, DataType, Facet, Kind};

use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;

pub struct Catalog<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Catalog<'a> {
    pub fn new(_: &'a bscript_model::Model, _: &'a bscript_metadata::Host) -> Self {
        Self(std::marker::PhantomData)
    }
}

/// Components stay unread, and so are refused.
pub fn write<'a>(_: &Context<'a>, xml: &mut Xml, _: Element<'a>, _: &str) {
    xml.open("pipeline").attr("version", 1).close();
}

pub fn edges<'a>(_: Element<'a>) -> (Vec<&'a str>, Vec<(usize, usize, &'a str)>) {
    Default::default()
}

impl DataType {
    pub fn of_column(column: Element) -> Self {
        let kind = Kind::of_biml(column.text("DataType")).unwrap_or(Kind::I4);
        Self::sized(kind, column.number("Length"))
    }
}
