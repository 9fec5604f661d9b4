//! `DataReaderDestination`.

use super::prelude::*;
use super::{MANAGED, recordset};

pub static CLASS: Class = Class {
    id: MANAGED,
    title: "DataReader Destination",
    version: 0,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    builder.set([
        property("DataReader", "").converted("NOTBROWSABLE"),
        property("FailOnTimeout", element.flag(Word::FailOnTimeout)),
        property("ReadTimeout", element.number(Word::Timeout)),
        property(
            "UserComponentTypeName",
            "Microsoft.DataReaderDestinationAdapter",
        ),
    ]);
    builder.inputs[0].has_side_effects = true;
    recordset::take_all(builder)
}
