//! `Cache`, which fills a cache connection for lookups.

use super::destination::{self, Rules};
use super::prelude::*;
use crate::dataflow::mapping::Externals;

pub static CLASS: Class = Class {
    id: "Microsoft.Cache",
    title: "Cache Transform",
    version: 1,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    let externals = Externals::of_file(
        builder
            .connect("CacheConnection", Word::ConnectionName)?
            .reference(Word::RawFileFormatName)?,
    )?;
    builder.set([property(
        "TreatDuplicateKeysAsError",
        element.flag(Word::TreatDuplicateKeysAsError),
    )]);
    let mut is_filled = vec![false; externals.columns.len()];
    for (taken, position) in destination::pairs(builder, &externals, Rules::default())? {
        let (source, target) = (&builder.pipeline[taken.id], &externals.columns[position]);
        let at = taken.listed.unwrap_or(element);
        if source.data_type.kind != target.data_type.kind {
            let rule = "a cache is filled without conversion";
            at.report(mapping::mismatch(
                (&source.name, source.data_type),
                (&target.name, target.data_type),
                rule,
            ));
        }
        // The cache's key is its format's `IndexPosition`.
        taken
            .listed
            .inspect(|listed| listed.ignore(Word::SortKeyPosition));
        destination::check_fit(at, source, target, Rules::default());
        builder.inputs[0].column(taken.id).properties =
            vec![property("CacheColumnName", target.name.clone())];
        is_filled[position] = true;
    }
    if let Some(position) = is_filled.iter().position(|is_filled| !is_filled) {
        let message = format!(
            "nothing is mapped to `{}`, and a cache needs all its columns",
            externals.columns[position].name
        );
        return refuse_element(element, Fault::new(Code::BadMapping, message));
    }
    builder.inputs[0].has_side_effects = true;
    builder.outputs.push(Output::synchronous("Output"));
    Some(())
}
