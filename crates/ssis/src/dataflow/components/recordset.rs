//! `RecordsetDestination`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.RecordsetDestination",
    title: "Recordset Destination",
    version: 0,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    builder.set([property(
        "VariableName",
        builder.written_variable(&["Object"])?,
    )]);
    builder.inputs[0].has_side_effects = true;
    take_all(builder)
}

/// Makes an input column of all that `Columns` does not drop, those that it lists first.
pub fn take_all(builder: &mut Builder) -> Option<()> {
    for taken in mapping::take(builder.stream(), builder.element, true)? {
        let alias = taken
            .listed
            .and_then(|listed| listed.given(Word::TargetColumn));
        let is_renamed = taken.name != builder.pipeline[taken.id].name;
        builder.inputs[0].column(taken.id).alias = alias.filter(|_| is_renamed).unwrap_or_default();
    }
    Some(())
}
