//! `CopyColumn`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.CopyMap",
    title: "Copy Column",
    version: 0,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let mut output = Output::synchronous("Output");
    for copy in mapping::used(builder.element, Word::Columns) {
        let id = builder.column(copy, Word::SourceColumn)?;
        let source = &builder.pipeline[id];
        builder.inputs[0].column(id);
        let column = OutputColumn::new(mapping::target_name(copy, &source.name), source.data_type);
        output
            .columns
            .push(column.with([property("copyColumnId", id)]));
    }
    builder.outputs.push(output);
    Some(())
}
