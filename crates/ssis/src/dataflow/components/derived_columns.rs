//! `DerivedColumns`.

use super::prelude::*;
use crate::dataflow::formula;
use crate::expression::ANY_LENGTH;

pub static CLASS: Class = Class {
    id: "Microsoft.DerivedColumn",
    title: "Derived Column",
    version: 0,
    inputs: Inputs::One,
    build,
};

const MOST_FAULTS: usize = 20;
const HANDLING: Handling = Handling::both("Computation");

fn build(builder: &mut Builder) -> Option<()> {
    builder.outputs.push(Output::exclusive("Output"));
    builder.add_error_output();
    // Each column reports its own fault, until there are enough to start on.
    let faults = builder
        .element
        .items(Word::Columns)
        .filter(|&column| derive(builder, column).is_none());
    (faults.take(MOST_FAULTS).count() == 0).then_some(())
}

fn derive<'a>(builder: &mut Builder<'_, 'a>, declared: Element<'a>) -> Option<()> {
    let formula = formula::read(builder, declared)?;
    let data_type = if declared.flag(Word::ReplaceExisting) {
        let id = builder.column(declared, Word::Name)?;
        let column = builder.inputs[0].column(id);
        if std::mem::replace(&mut column.is_written, true) {
            return refuse(
                declared,
                Word::Name,
                Fault::new(
                    Code::BadMapping,
                    format!("`{}` is replaced twice", declared.name()),
                ),
            );
        }
        (column.handling, column.properties) = (HANDLING, formula.properties);
        kept_type(declared, builder.pipeline[id].data_type)
    } else {
        let data_type = DataType::of_column_holding(declared, formula.result)?;
        let column = OutputColumn::new(declared.name(), data_type)
            .failing(HANDLING)
            .with(formula.properties);
        builder.outputs[0].columns.push(OutputColumn {
            description: declared.description().unwrap_or_default(),
            ..column
        });
        data_type
    };
    // Only the lengths of text are worked out exactly.
    if let Some(result) = formula
        .result
        .filter(|result| result.length != ANY_LENGTH && result.length > 0)
    {
        mapping::warn_of_truncation(declared, (None, result), (declared.name(), data_type));
    }
    Some(())
}

/// A replaced column keeps its type, though Biml has it declared again.
fn kept_type(declared: Element, kept: DataType) -> DataType {
    let kind =
        Kind::of_biml(declared.text(Word::DataType)).filter(|_| declared.has(Word::DataType));
    if kind
        .is_some_and(|kind| DataType::sized(kind, declared.number(Word::Length)).kind != kept.kind)
    {
        let message = format!(
            "`{}` stays {kept}: replacing a column cannot change its type",
            declared.name()
        );
        declared.warn_at(
            Word::DataType,
            Fault::new(Code::ColumnType, message).hint("derive a new column to get another type"),
        );
    }
    declared::ignore_type(declared);
    kept
}
