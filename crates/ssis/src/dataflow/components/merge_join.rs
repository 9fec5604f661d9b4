//! `MergeJoin`.

use rustc_hash::FxHashSet;

use super::merge;
use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.MergeJoin",
    title: "Merge Join",
    version: 1,
    inputs: Inputs::Pair,
    build,
};

/// In the order that SSIS numbers them.
const JOIN_TYPES: &[&str] = &["FullOuterJoin", "LeftOuterJoin", "InnerJoin"];

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    builder.set([
        property(
            "JoinType",
            declared::numbered(element, Word::JoinType, JOIN_TYPES),
        )
        .converted("JoinType"),
        property(
            "NumKeyColumns",
            element.items(Word::JoinKeys).count() as i64,
        ),
        property("TreatNullsAsEqual", element.flag(Word::TreatNullsAsEqual)),
        property(
            "MaxBuffersPerInput",
            element.number(Word::MaxBuffersPerInput),
        ),
    ]);
    let keys = use_keys(builder)?;
    let mut output = Output::asynchronous("Output");
    let mut names = FxHashSet::default();
    for (input, (stream, path)) in builder.streams.clone().into_iter().enumerate() {
        builder.inputs[input].has_side_effects = true;
        for taken in mapping::take(stream, path, true)? {
            let source = &stream.pipeline[taken.id];
            let is_key = (1..=keys).contains(&source.sort_key.unsigned_abs());
            if !names.insert(taken.name.clone()) && taken.listed.is_none() {
                // Matched keys are equal, unless the left row is missing.
                if !is_key || element.text(Word::JoinType) == "FullOuterJoin" {
                    let fault = Fault::new(
                        Code::BadMapping,
                        format!(
                            "`{}` of `{stream}` is left out, as the left input has that name",
                            taken.name
                        ),
                    );
                    path.warn(
                        fault.hint(
                            "rename it with `TargetColumn`, or drop it with `IsUsed=\"false\"`",
                        ),
                    );
                }
                continue;
            }
            builder.inputs[input].column(taken.id);
            let index = builder.inputs[input].position(taken.id)?;
            let mut column = OutputColumn::new(taken.name, source.data_type).with([property(
                "InputColumnID",
                Value::InputColumn { input, index },
            )]);
            if is_key && input == 0 {
                (column.sort_key, column.comparison_flags) =
                    (source.sort_key, source.comparison_flags);
            }
            output.columns.push(column);
        }
    }
    keep_leading_keys(&mut output);
    builder.outputs.push(output);
    Some(())
}

/// SSIS joins on the first sort keys by position, so `JoinKeys` must name exactly those.
fn use_keys(builder: &mut Builder) -> Option<u64> {
    merge::sort_keys(builder)?;
    let count = builder.element.items(Word::JoinKeys).count() as u64;
    if count == 0 {
        return refuse_element(
            builder.element,
            Fault::new(
                Code::BadMapping,
                format!("`{}` has no `JoinKeys`", builder.name),
            ),
        );
    }
    let pipeline = builder.pipeline;
    for key in builder.element.items(Word::JoinKeys) {
        let mut column = |input: usize, attribute| {
            let stream = builder.streams[input].0;
            let id = mapping::column(stream, key, attribute)?;
            if !(1..=count).contains(&pipeline[id].sort_key.unsigned_abs())
                || builder.inputs[input].position(id).is_some()
            {
                let sorted: Vec<_> = stream
                    .sort_keys()
                    .into_iter()
                    .map(|id| &*pipeline[id].name)
                    .collect();
                let message = format!(
                    "the join keys must be the first sort keys, but `{stream}` is sorted by `{}`",
                    sorted.join("`, `")
                );
                return refuse(key, attribute, Fault::new(Code::UnsortedInput, message));
            }
            builder.inputs[input].column(id);
            Some(&pipeline[id])
        };
        let (left, right) = (column(0, Word::LeftColumn)?, column(1, Word::RightColumn)?);
        mapping::check_key(left, (&right.name, right.data_type), key)?;
        merge::check_same_order(key, left, right)?;
    }
    Some(count)
}

/// Rows are sorted only by the keys before the first one that is dropped.
fn keep_leading_keys(output: &mut Output) {
    let kept: FxHashSet<_> = output
        .columns
        .iter()
        .map(|column| column.sort_key.unsigned_abs())
        .collect();
    let leading = (1..).take_while(|position| kept.contains(position)).count() as u64;
    output
        .columns
        .iter_mut()
        .filter(|column| column.sort_key.unsigned_abs() > leading)
        .for_each(|column| column.sort_key = 0);
    output.is_sorted = leading > 0;
}
