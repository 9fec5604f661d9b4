//! `Merge`, and the order that it and `MergeJoin` need.

use super::prelude::*;
use super::union_all;
use crate::dataflow::pipeline::ColumnId;
use crate::dataflow::stream::Stream;

pub static CLASS: Class = Class {
    id: "Microsoft.Merge",
    title: "Merge",
    version: 1,
    inputs: Inputs::Pair,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let [left, right] = sort_keys(builder)?;
    union_all::unite(builder)?;
    builder.outputs[0].is_sorted = true;
    for (left, right) in left.into_iter().zip(right) {
        let target = |input: usize, id| match builder.inputs[input].columns
            [builder.inputs[input].position(id)?]
        .properties[0]
            .value
        {
            Value::Column(target) => Some(target.index),
            _ => None,
        };
        let (key, other) = (&builder.pipeline[left], &builder.pipeline[right]);
        let Some(position) = target(0, left).filter(|&position| Some(position) == target(1, right))
        else {
            let message = format!(
                "the sort keys `{}` and `{}` must go to the same column",
                key.name, other.name
            );
            return refuse_element(builder.element, Fault::new(Code::UnsortedInput, message));
        };
        check_same_order(builder.element, key, other)?;
        let column = &mut builder.outputs[0].columns[position];
        (column.sort_key, column.comparison_flags) = (key.sort_key, key.comparison_flags);
    }
    Some(())
}

/// The sort keys of the left and the right input.
pub fn sort_keys(builder: &Builder) -> Option<[Vec<ColumnId>; 2]> {
    let keys = |(stream, path): (Stream, Element)| {
        let fault = || {
            Fault::new(Code::UnsortedInput, format!("`{stream}` is not sorted"))
                .hint("add a `Sort`, or sort in the query and give the source's columns a `SortKeyPosition`")
        };
        Some(stream.sort_keys())
            .filter(|keys| !keys.is_empty())
            .or_else(|| refuse_element(path, fault()))
    };
    let (left, right) = (keys(builder.streams[0]), keys(builder.streams[1]));
    Some([left?, right?])
}

pub fn check_same_order(at: Element, left: &OutputColumn, right: &OutputColumn) -> Option<()> {
    if (left.sort_key, left.comparison_flags) == (right.sort_key, right.comparison_flags) {
        return Some(());
    }
    let message = format!(
        "`{}` and `{}` are not sorted in the same way",
        left.name, right.name
    );
    refuse_element(
        at,
        Fault::new(Code::UnsortedInput, message)
            .hint("they need the same position, direction and `ComparisonFlags`"),
    )
}
