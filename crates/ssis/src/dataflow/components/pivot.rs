//! `Pivot`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.Pivot",
    title: "Pivot",
    version: 1,
    inputs: Inputs::One,
    build,
};

/// In the order that SSIS numbers them.
const USAGES: &[&str] = &["PassThrough", "Key", "Pivot", "Output"];

fn build(builder: &mut Builder) -> Option<()> {
    let (element, pipeline) = (builder.element, builder.pipeline);
    builder.set([property(
        "PassThroughUnmatchedPivotKeys",
        element.flag(Word::PassThroughUnmatchedPivotKeys),
    )]);
    let made = |declared, id, key| {
        let source: &OutputColumn = &pipeline[id];
        let column = OutputColumn::new(
            mapping::target_name(declared, &source.name),
            source.data_type,
        );
        column.with([property("PivotKeyValue", key), property("SourceColumn", id)])
    };
    let mut output = Output::asynchronous("Output");
    let mut usages = Vec::new();
    for declared in mapping::used(element, Word::Inputs) {
        let id = builder.column(declared, Word::SourceColumn)?;
        if builder.inputs[0].position(id).is_some() {
            return mapping::refuse_second_use(declared, &pipeline[id].name);
        }
        builder.inputs[0].column(id).properties = vec![property(
            "PivotUsage",
            declared::numbered(declared, Word::PivotUsage, USAGES),
        )];
        usages.push(declared.text(Word::PivotUsage));
        if matches!(declared.text(Word::PivotUsage), "PassThrough" | "Key") {
            output.columns.push(made(declared, id, Value::Null));
        }
    }
    if !usages.contains(&"Key") || usages.iter().filter(|&&usage| usage == "Pivot").count() != 1 {
        let message = "a `Pivot` needs an input column whose `PivotUsage` is `Key`, and exactly one where it is `Pivot`";
        return refuse_element(element, Fault::new(Code::BadMapping, message));
    }
    for declared in mapping::used(element, Word::Outputs) {
        let id = builder.column(declared, Word::SourceColumn)?;
        if builder.inputs[0]
            .position(id)
            .is_none_or(|position| usages[position] != "Output")
        {
            let message = format!(
                "`{}` is not listed under `Inputs` with `PivotUsage=\"Output\"`",
                pipeline[id].name
            );
            return refuse(
                declared,
                Word::SourceColumn,
                Fault::new(Code::BadMapping, message),
            );
        }
        output.columns.push(made(
            declared,
            id,
            declared.text(Word::PivotKeyValue).into(),
        ));
    }
    builder.inputs[0].has_side_effects = true;
    builder.outputs.push(output);
    builder.add_error_output();
    Some(())
}
