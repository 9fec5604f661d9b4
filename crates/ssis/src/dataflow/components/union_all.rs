//! `UnionAll`.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::multicast::spare_name;
use super::prelude::*;
use crate::dataflow::pipeline::Input;

pub static CLASS: Class = Class {
    id: "Microsoft.UnionAll",
    title: "Union All",
    version: 1,
    inputs: Inputs::Listed,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    if builder.inputs.is_empty() {
        return refuse_element(
            builder.element,
            Fault::new(Code::BadPath, format!("`{}` has no inputs", builder.name)),
        );
    }
    unite(builder)?;
    let name = spare_name("Input", |name| {
        builder.inputs.iter().any(|input| input.name == name)
    });
    builder.inputs.push(Input::new(name, None));
    builder
        .inputs
        .iter_mut()
        .skip(1)
        .for_each(|input| input.has_side_effects = true);
    Some(())
}

/// Adds an output with one column for each name that any input has, wide enough for all of them.
pub fn unite(builder: &mut Builder) -> Option<()> {
    let mut output = Output::asynchronous("Output");
    // For each name in lower case: its column, and the last input that filled it.
    let mut positions = FxHashMap::default();
    for (input, (stream, path)) in builder.streams.clone().into_iter().enumerate() {
        for taken in mapping::take(stream, path, true)? {
            let (source, at) = (&stream.pipeline[taken.id], taken.listed.unwrap_or(path));
            let position = match positions.entry(taken.name.to_lowercase()) {
                Entry::Vacant(entry) => {
                    output.columns.push(OutputColumn {
                        special_flags: source.special_flags,
                        ..OutputColumn::new(taken.name, source.data_type)
                    });
                    entry.insert((output.columns.len() - 1, input)).0
                }
                Entry::Occupied(entry) if entry.get().1 == input => {
                    let fault = Fault::new(
                        Code::BadMapping,
                        format!("two columns of `{stream}` go to `{}`", taken.name),
                    );
                    return refuse_element(
                        at,
                        fault.hint(
                            "rename one with `TargetColumn`, or drop it with `IsUsed=\"false\"`",
                        ),
                    );
                }
                Entry::Occupied(mut entry) => {
                    entry.get_mut().1 = input;
                    entry.get().0
                }
            };
            let column = &mut output.columns[position];
            if (column.data_type.kind, column.data_type.code_page)
                != (source.data_type.kind, source.data_type.code_page)
            {
                let (name, rule) = (
                    format!("{stream}.{}", source.name),
                    "the inputs must agree in type and code page",
                );
                at.report(mapping::mismatch(
                    (&name, source.data_type),
                    (&column.name, column.data_type),
                    rule,
                ));
            } else {
                column.data_type = column.data_type.widened(source.data_type);
            }
            let target = property("OutputColumnLineageID", builder.own_column(0, position));
            builder.inputs[input].column(taken.id).properties = vec![target];
        }
    }
    builder.outputs.push(output);
    Some(())
}
