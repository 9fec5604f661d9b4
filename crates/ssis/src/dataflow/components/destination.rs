//! What destinations share: mapping by name, and checking what is mapped.

use super::prelude::*;
use crate::dataflow::mapping::{Externals, Taken};
use crate::dataflow::pipeline::Filling;

/// What a kind of destination makes of its input.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// Whether it refuses to convert between Unicode and other text.
    pub is_strict_about_unicode: bool,
    /// Whether it fails when given a value for an identity column.
    pub refuses_identity: bool,
}

/// Pairs columns of the input with positions among `externals`: as `Columns` says, then by name.
pub fn pairs<'a>(
    builder: &Builder<'_, 'a>,
    externals: &Externals<'a>,
    rules: Rules,
) -> Option<Vec<(Taken<'a>, usize)>> {
    let stream = builder.stream();
    let taken = mapping::take(stream, builder.element, true)?;
    let mut is_filled = vec![false; externals.columns.len()];
    let is_read_only = |position: usize| match externals.columns[position].filling {
        Filling::Computed => true,
        Filling::Identity => rules.refuses_identity,
        Filling::Optional | Filling::Required => false,
    };
    let mut pairs = Vec::with_capacity(taken.len());
    let mut alike = Vec::new();
    for column in taken {
        let Some(listed) = column.listed else {
            let Some(position) = externals
                .find(&column.name)
                .filter(|&position| !is_read_only(position))
            else {
                continue;
            };
            if externals.columns[position].name != column.name {
                alike.push((column, position));
            } else if !std::mem::replace(&mut is_filled[position], true) {
                pairs.push((column, position));
            }
            continue;
        };
        let position = externals.require(&column.name, listed, Word::TargetColumn)?;
        let problem = match std::mem::replace(&mut is_filled[position], true) {
            true => "is mapped twice",
            false if is_read_only(position) => "is filled by the database",
            false => {
                pairs.push((column, position));
                continue;
            }
        };
        let message = format!("`{}` of {} {problem}", column.name, externals.owner);
        return refuse(
            listed,
            Word::TargetColumn,
            Fault::new(Code::BadMapping, message),
        );
    }
    // A name in another letter case counts only where no column has the very name.
    pairs.extend(
        alike
            .into_iter()
            .filter(|&(_, position)| !std::mem::replace(&mut is_filled[position], true)),
    );
    if pairs.is_empty() {
        let message = format!(
            "no column of `{stream}` has the name of a column of {}",
            externals.owner
        );
        let hint =
            "map them with `<Column SourceColumn=\"...\" TargetColumn=\"...\" />` under `Columns`";
        return refuse_element(
            builder.element,
            Fault::new(Code::BadMapping, message).hint(hint),
        );
    }
    for (column, _) in externals
        .columns
        .iter()
        .zip(is_filled)
        .filter(|(column, is_filled)| !is_filled && column.filling == Filling::Required)
    {
        let message = format!(
            "nothing is mapped to `{}` of {}, which needs a value",
            column.name, externals.owner
        );
        builder.element.warn(Fault::new(Code::BadMapping, message));
    }
    Some(pairs)
}

/// Maps the input to `externals`, which become its external columns.
pub fn map<'a>(
    builder: &mut Builder<'_, 'a>,
    externals: Externals<'a>,
    rules: Rules,
) -> Option<()> {
    for (taken, position) in pairs(builder, &externals, rules)? {
        let at = taken.listed.unwrap_or(builder.element);
        // The order of rows means nothing to a destination.
        taken
            .listed
            .inspect(|listed| listed.ignore(Word::SortKeyPosition));
        check_fit(
            at,
            &builder.pipeline[taken.id],
            &externals.columns[position],
            rules,
        );
        builder.inputs[0].column(taken.id).external = Some(position);
    }
    builder.inputs[0].has_side_effects = true;
    builder.inputs[0].external_columns = externals.columns;
    Some(())
}

pub fn check_fit(at: Element, source: &OutputColumn, target: &ExternalColumn, rules: Rules) {
    let (from, to) = (source.data_type, target.data_type);
    let crosses = (from.kind.is_unicode() && to.kind.is_ansi())
        || (from.kind.is_ansi() && to.kind.is_unicode());
    if rules.is_strict_about_unicode && crosses {
        let rule = "SSIS does not convert between Unicode and non-Unicode text";
        at.report(mapping::mismatch(
            (&source.name, from),
            (&target.name, to),
            rule,
        ));
    } else {
        mapping::warn_of_truncation(at, (Some(&source.name), from), (&target.name, to));
    }
    if rules.is_strict_about_unicode
        && from.kind.is_ansi()
        && to.kind.is_ansi()
        && from.code_page != to.code_page
    {
        let (name, from, to) = (&source.name, from.code_page, to.code_page);
        let message =
            format!("`{name}` is in code page {from} and its target in {to}, which SSIS refuses");
        let hint = "convert it with a `DataConversion`, or set `DefaultCodePage` and `AlwaysUseDefaultCodePage`";
        at.warn(Fault::new(Code::ColumnType, message).hint(hint));
    }
}
