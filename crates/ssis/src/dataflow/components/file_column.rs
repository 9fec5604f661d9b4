//! `ImportColumn` and `ExportColumn`, which move long values between rows and files.

use super::prelude::*;

pub static IMPORT: Class = Class {
    id: "Microsoft.Inserter",
    title: "Import Column",
    version: 0,
    inputs: Inputs::One,
    build: import,
};
pub static EXPORT: Class = Class {
    id: "Microsoft.Extractor",
    title: "Export Column",
    version: 0,
    inputs: Inputs::One,
    build: export,
};

const PATHS: &[Kind] = &[Kind::WStr, Kind::Str];

fn import(builder: &mut Builder) -> Option<()> {
    let mut output = Output::exclusive("Output");
    for declared in mapping::used(builder.element, Word::Columns) {
        let id = builder.column_of(declared, Word::SourceColumn, PATHS)?;
        let (name, target) = (
            &builder.pipeline[id].name,
            builder.own_column(0, output.columns.len()),
        );
        if builder.inputs[0].position(id).is_some() {
            return mapping::refuse_second_use(declared, name);
        }
        let path = builder.inputs[0].column(id);
        path.handling = Handling::errors("File Open");
        path.properties = vec![
            property("ExpectBOM", declared.flag(Word::ExpectByteOrderMark)),
            property("FileDataColumnID", target),
        ];
        output.columns.push(
            OutputColumn::new(mapping::target_name(declared, name), Kind::Image)
                .failing(Handling::errors("File Read")),
        );
    }
    builder.outputs.push(output);
    builder.add_error_output();
    Some(())
}

fn export(builder: &mut Builder) -> Option<()> {
    for declared in builder.element.items(Word::Columns) {
        let contents = builder.column_of(
            declared,
            Word::ExtractColumn,
            &[Kind::Image, Kind::NText, Kind::Text],
        )?;
        let path = builder.column_of(declared, Word::FilePathColumn, PATHS)?;
        if builder.inputs[0].position(path).is_some() {
            return mapping::refuse_second_use(declared, &builder.pipeline[path].name);
        }
        // Both columns have every property, but only the path's count.
        let properties = |source, is_path: bool| {
            let flags = [
                ("WriteBOM", Word::WriteByteOrderMark),
                ("ForceTruncate", Word::ForceTruncate),
                ("AllowAppend", Word::AllowAppend),
            ];
            let flags = flags.map(|(ssis, biml)| property(ssis, is_path && declared.flag(biml)));
            std::iter::once(property("FileDataColumnID", source))
                .chain(flags)
                .collect()
        };
        let input = &mut builder.inputs[0];
        let column = input.column(contents);
        (column.handling, column.properties) = (
            Handling::errors("File Write"),
            properties(Value::NoColumn, false),
        );
        let source = Value::InputColumn {
            input: 0,
            index: input.position(contents)?,
        };
        let column = input.column(path);
        (column.handling, column.properties) =
            (Handling::errors("File Open"), properties(source, true));
    }
    builder.inputs[0].has_side_effects = true;
    builder.outputs.push(Output::exclusive("Output"));
    builder.add_error_output();
    Some(())
}
