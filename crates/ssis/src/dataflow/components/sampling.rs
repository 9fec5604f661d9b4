//! `RowSampling` and `PercentageSampling`.

use super::prelude::*;

pub static ROWS: Class = Class {
    id: "Microsoft.RowSampling",
    title: "Row Sampling",
    version: 0,
    inputs: Inputs::One,
    build: rows,
};
pub static PERCENTAGE: Class = Class {
    id: "Microsoft.PctSampling",
    title: "Percentage Sampling",
    version: 0,
    inputs: Inputs::One,
    build: percentage,
};

fn sample<'a>(builder: &mut Builder<'_, 'a>, size: Word, output: fn(&'a str) -> Output<'a>) {
    let element = builder.element;
    builder.set([
        property("SamplingValue", element.number(size)).notifying(),
        property("SamplingSeed", element.number(Word::SamplingSeed)).notifying(),
    ]);
    for (name, is_selected) in [("Selected", true), ("Unselected", false)] {
        builder.outputs.push(Output {
            properties: vec![property("Selected", is_selected)],
            ..output(name)
        });
    }
}

fn percentage(builder: &mut Builder) -> Option<()> {
    sample(builder, Word::PercentageOfRows, Output::exclusive);
    Some(())
}

fn rows(builder: &mut Builder) -> Option<()> {
    sample(builder, Word::NumberOfRows, Output::asynchronous);
    for taken in mapping::take(builder.stream(), builder.element, true)? {
        let data_type = builder.pipeline[taken.id].data_type;
        builder.inputs[0].column(taken.id);
        for output in &mut builder.outputs {
            output.columns.push(
                OutputColumn::new(taken.name.clone(), data_type)
                    .with([property("InputColumnLineageID", taken.id)]),
            );
        }
    }
    Some(())
}
