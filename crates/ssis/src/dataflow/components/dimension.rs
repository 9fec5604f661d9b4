//! `Scd`, the slowly changing dimension. It only routes rows; other components write them.

use super::prelude::*;
use super::relation::{Form, Relation};

pub static CLASS: Class = Class {
    id: "Microsoft.SCD",
    title: "Slowly Changing Dimension",
    version: 3,
    inputs: Inputs::One,
    build,
};

/// In the order that SSIS numbers them.
const ROLES: &[&str] = &[
    "Other",
    "Key",
    "ChangingAttribute",
    "HistoricalAttribute",
    "FixedAttribute",
];

/// Biml's name, SSIS's name and the exclusion group. A row can be both changed and historical.
const OUTPUTS: [(&str, &str, i64); 6] = [
    ("Unchanged", "Unchanged Output", 1),
    ("New", "New Output", 1),
    ("FixedAttribute", "Fixed Attribute Output", 1),
    ("ChangingAttribute", "Changing Attribute Updates Output", 1),
    (
        "HistoricalAttribute",
        "Historical Attribute Inserts Output",
        2,
    ),
    ("InferredMember", "Inferred Member Updates Output", 1),
];

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    let connection = builder.connect("LookupConnection", Word::ConnectionName)?;
    let dimension = Relation::read(builder, connection)?;
    let flag = |name: Word| property(name.as_str(), element.flag(name));
    builder.set([
        property("SqlCommand", dimension.text(Form::Query)).multiline(),
        property(
            "CurrentRowWhere",
            element
                .child(Word::CurrentRowWhere)
                .map_or("", Element::content),
        ),
        flag(Word::UpdateChangingAttributeHistory),
        flag(Word::FailOnFixedAttributeChange),
        property(
            "InferredMemberIndicator",
            element.text(Word::InferredMemberIndicator),
        ),
        flag(Word::EnableInferredMember),
        flag(Word::FailOnLookupFailure),
        property(
            "IncomingRowChangeType",
            declared::numbered(element, Word::IncomingRowChangeType, &["AllNew", "Detect"]),
        )
        .converted("IncomingRowChangeType"),
        property("DefaultCodePage", builder.default_code_page()),
    ]);
    let externals = dimension.externals;
    if !mapping::used(element, Word::Columns).any(|column| column.text(Word::MappingType) == "Key")
    {
        return refuse_element(
            element,
            Fault::new(
                Code::BadMapping,
                "an `Scd` needs a column with `MappingType=\"Key\"`",
            ),
        );
    }
    for taken in mapping::take(builder.stream(), element, false)? {
        let declared = taken.listed?;
        let position = externals.require(&taken.name, declared, Word::TargetColumn)?;
        let target = &externals.columns[position];
        mapping::check_key(
            &builder.pipeline[taken.id],
            (&target.name, target.data_type),
            declared,
        )?;
        let column = builder.inputs[0].column(taken.id);
        column.external = Some(position);
        column.properties = vec![
            property(
                "ColumnType",
                declared::numbered(declared, Word::MappingType, ROLES),
            )
            .converted("ColumnType"),
        ];
    }
    builder.inputs[0].external_columns = externals.columns;
    let outputs = OUTPUTS.map(|(biml, ssis, exclusion_group)| Output {
        name: ssis.into(),
        exclusion_group,
        ..Output::synchronous(biml)
    });
    builder.outputs.extend(outputs);
    Some(())
}
