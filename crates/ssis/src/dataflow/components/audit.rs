//! `Audit`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.Lineage",
    title: "Audit",
    version: 0,
    inputs: Inputs::One,
    build,
};

/// In the order that SSIS numbers them.
const FACTS: [(&str, Kind); 9] = [
    ("ExecutionInstanceGuid", Kind::Guid),
    ("PackageId", Kind::Guid),
    ("PackageName", Kind::WStr),
    ("VersionId", Kind::Guid),
    ("ExecutionStartTime", Kind::Date),
    ("MachineName", Kind::WStr),
    ("UserName", Kind::WStr),
    ("TaskName", Kind::WStr),
    ("TaskId", Kind::Guid),
];
const NAME_LENGTH: i64 = 64;

fn build(builder: &mut Builder) -> Option<()> {
    let columns = builder.element.items(Word::Audits).map(|audit| {
        let number = declared::numbered(audit, Word::AuditType, &FACTS.map(|(name, _)| name));
        OutputColumn::new(
            audit.name(),
            DataType::sized(FACTS[number as usize].1, NAME_LENGTH),
        )
        .with([property("LineageItemSelected", number).converted("LineageItemSelected")])
    });
    let output = Output {
        columns: columns.collect(),
        ..Output::exclusive("Output")
    };
    builder.outputs.push(output);
    Some(())
}
