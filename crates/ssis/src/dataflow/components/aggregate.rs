//! `Aggregate`.

use super::prelude::*;
use crate::dataflow::property::Property;

pub static CLASS: Class = Class {
    id: "Microsoft.Aggregate",
    title: "Aggregate",
    version: 3,
    inputs: Inputs::One,
    build,
};

/// In the order that SSIS numbers them.
const OPERATIONS: &[&str] = &[
    "GroupBy",
    "Count",
    "CountAll",
    "CountDistinct",
    "Sum",
    "Average",
    "Minimum",
    "Maximum",
];
const SCALES: &[&str] = &["Unspecified", "Low", "Medium", "High"];

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    builder.set(expected_groups(element));
    builder.set(expected_values(element));
    builder.set([property(
        "AutoExtendFactor",
        element.number(Word::AutoExtendFactor),
    )]);
    for path in element.items(Word::OutputPaths) {
        let columns = mapping::used(path, Word::Columns)
            .map(|declared| column(builder, declared))
            .collect::<Option<Vec<_>>>()?;
        if columns.is_empty() {
            return refuse_element(
                path,
                Fault::new(
                    Code::BadMapping,
                    format!("`{}` has no columns", path.name()),
                ),
            );
        }
        let output = Output {
            columns,
            properties: expected_groups(path).into(),
            ..Output::asynchronous("")
        };
        builder.outputs.push(Builder::declared_output(path, output));
    }
    Some(())
}

fn expected_groups(element: Element) -> [Property<'static>; 2] {
    [
        property(
            "KeyScale",
            declared::numbered(element, Word::GroupByKeyScale, SCALES),
        )
        .converted("KeyScaleType"),
        property(
            "Keys",
            Value::unless_zero(element.number(Word::GroupByKeys)),
        ),
    ]
}

fn expected_values(element: Element) -> [Property<'static>; 2] {
    [
        property(
            "CountDistinctScale",
            declared::numbered(element, Word::CountDistinctScale, SCALES),
        )
        .converted("KeyScaleType"),
        property(
            "CountDistinctKeys",
            Value::unless_zero(element.number(Word::CountDistinctKeys)),
        ),
    ]
}

fn column<'a>(builder: &mut Builder<'_, 'a>, declared: Element<'a>) -> Option<OutputColumn<'a>> {
    let operation = declared.text(Word::Operation);
    let (name, data_type, source) = if operation == "CountAll" {
        let name = declared
            .given(Word::SourceColumn)
            .filter(|name| !["", "*", "(*)"].contains(name));
        (
            name.unwrap_or("Count all").into(),
            Kind::Ui8.into(),
            Value::NoColumn,
        )
    } else {
        let id = builder.column(declared, Word::SourceColumn)?;
        let source = &builder.pipeline[id];
        let Some(data_type) = result_type(operation, source.data_type) else {
            let message = format!(
                "SSIS cannot apply `{operation}` to `{}`, which is {}",
                source.name, source.data_type
            );
            return refuse(
                declared,
                Word::Operation,
                Fault::new(Code::ColumnType, message),
            );
        };
        builder.inputs[0].column(id);
        (source.name.clone(), data_type, id.into())
    };
    let mut column = OutputColumn::new(mapping::target_name(declared, &name), data_type).with([
        property("AggregationColumnId", source),
        property(
            "AggregationType",
            declared::numbered(declared, Word::Operation, OPERATIONS),
        )
        .converted("AggregationType"),
        property("IsBig", 1),
        property(
            "AggregationComparisonFlags",
            declared::comparison_flags(declared)?,
        ),
    ]);
    if operation == "CountDistinct" {
        column.properties.extend(expected_values(declared));
    }
    Some(column)
}

fn result_type(operation: &str, value: DataType) -> Option<DataType> {
    use Kind::{I1, I2, I4, I8, R4, R8, Ui1, Ui2, Ui4, Ui8};
    Some(match (operation, value.kind) {
        ("Count", _) => Ui8.into(),
        (_, kind) if kind.is_long() => return None,
        ("CountDistinct", _) => Ui8.into(),
        ("GroupBy", _) => value,
        ("Minimum" | "Maximum", kind) if kind.is_temporal() => value,
        (_, kind) if !kind.is_number() => return None,
        ("Sum", I1 | I2 | I4) => I8.into(),
        ("Sum", Ui1 | Ui2 | Ui4) => Ui8.into(),
        ("Sum" | "Average", R4) | ("Average", I1 | I2 | I4 | I8 | Ui1 | Ui2 | Ui4 | Ui8) => {
            R8.into()
        }
        _ => value,
    })
}
