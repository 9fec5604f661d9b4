//! `Unpivot`.

use rustc_hash::FxHashMap;

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.UnPivot",
    title: "Unpivot",
    version: 0,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    let key = OutputColumn::new(
        element.text(Word::PivotKeyValueColumnName),
        DataType::of_pivot_key(element)?,
    );
    let mut output = Output {
        columns: vec![key.with([property("PivotKey", true)])],
        ..Output::asynchronous("Output")
    };
    let mut positions = FxHashMap::default();
    for taken in mapping::take(
        builder.stream(),
        element,
        element.flag(Word::AutoPassThrough),
    )? {
        let source = &builder.pipeline[taken.id];
        let position = *positions.entry(taken.name.clone()).or_insert_with(|| {
            output.columns.push(
                OutputColumn::new(taken.name, source.data_type).with([property("PivotKey", false)]),
            );
            output.columns.len() - 1
        });
        let target = &output.columns[position];
        if target.data_type != source.data_type {
            let fault = mapping::mismatch(
                (&source.name, source.data_type),
                (&target.name, target.data_type),
                "columns that become one must have the same type and size",
            );
            return refuse_element(taken.listed.unwrap_or(element), fault);
        }
        builder.inputs[0].column(taken.id).properties = vec![
            property("DestinationColumn", builder.own_column(0, position)),
            property(
                "PivotKeyValue",
                taken
                    .listed
                    .map_or("", |listed| listed.text(Word::PivotKeyValue)),
            ),
        ];
    }
    builder.inputs[0].has_side_effects = true;
    builder.outputs.push(output);
    Some(())
}
