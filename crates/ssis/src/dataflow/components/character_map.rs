//! `CharacterMap`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.CharacterMap",
    title: "Character Map",
    version: 2,
    inputs: Inputs::One,
    build,
};

/// The flags of Windows' `LCMapString`.
const CHANGES: &[(&str, i64)] = &[
    ("None", 0),
    ("Lowercase", 0x100),
    ("Uppercase", 0x200),
    ("ByteReversal", 0x800),
    ("Hiragana", 0x10_0000),
    ("Katakana", 0x20_0000),
    ("HalfWidth", 0x40_0000),
    ("FullWidth", 0x80_0000),
    ("LinguisticCasing", 0x100_0000),
    ("SimplifiedChinese", 0x200_0000),
    ("TraditionalChinese", 0x400_0000),
];
const HANDLING: Handling = Handling::truncations("Map Column");

fn build(builder: &mut Builder) -> Option<()> {
    let mut output = Output::exclusive("Output");
    for declared in mapping::used(builder.element, Word::Columns) {
        let id = builder.column_of(declared, Word::SourceColumn, &[Kind::WStr, Kind::Str])?;
        let (source, changes) = (
            &builder.pipeline[id],
            property(
                "MapFlags",
                declared::flags(declared, Word::MappingOptions, CHANGES)?,
            ),
        );
        let input = builder.inputs[0].column(id);
        if !declared.flag(Word::ReplaceExisting) {
            let column = OutputColumn::new(
                mapping::target_name(declared, &source.name),
                source.data_type,
            );
            output.columns.push(
                column
                    .failing(HANDLING)
                    .with([property("InputColumnLineageID", id), changes]),
            );
        } else if std::mem::replace(&mut input.is_written, true) {
            return mapping::refuse_second_use(declared, &source.name);
        } else {
            (input.handling, input.properties) = (HANDLING, vec![changes]);
        }
    }
    builder.outputs.push(output);
    builder.add_error_output();
    Some(())
}
