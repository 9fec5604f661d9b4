//! `DataConversion`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.DataConvert",
    title: "Data Conversion",
    version: 0,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let mut output = Output::exclusive("Output");
    for conversion in mapping::used(builder.element, Word::Columns) {
        let id = builder.column(conversion, Word::SourceColumn)?;
        let source = &builder.pipeline[id];
        let name = mapping::target_name(conversion, &source.name);
        let data_type = DataType::of_column_holding(conversion, Some(source.data_type))?;
        mapping::warn_of_truncation(
            conversion,
            (Some(&source.name), source.data_type),
            (&name, data_type),
        );
        builder.inputs[0].column(id);
        output.columns.push(
            OutputColumn::new(name, data_type)
                .failing(Handling::both("Conversion"))
                .with([
                    property("SourceInputColumnLineageID", id),
                    property("FastParse", conversion.flag(Word::FastParse)),
                ]),
        );
    }
    builder.outputs.push(output);
    builder.add_error_output();
    Some(())
}
