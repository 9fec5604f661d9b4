//! `RowCount`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.RowCount",
    title: "Row Count",
    version: 0,
    inputs: Inputs::One,
    build,
};

const COUNTERS: &[&str] = &[
    "Int32", "Int64", "UInt32", "UInt64", "Int16", "UInt16", "Byte", "SByte", "Single", "Double",
    "Decimal", "Object",
];

fn build(builder: &mut Builder) -> Option<()> {
    builder.set([property(
        "VariableName",
        builder.written_variable(COUNTERS)?,
    )]);
    builder.inputs[0].has_side_effects = true;
    builder.outputs.push(Output::synchronous("Output"));
    Some(())
}
