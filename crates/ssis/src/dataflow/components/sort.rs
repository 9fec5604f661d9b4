//! `Sort`.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.Sort",
    title: "Sort",
    version: 1,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    builder.set([
        property(
            "EliminateDuplicates",
            element.flag(Word::EliminateDuplicates),
        ),
        property("MaximumThreads", element.number(Word::MaximumThreads)).notifying(),
    ]);
    let columns = mapping::take(
        builder.stream(),
        element,
        element.flag(Word::AutoPassThrough),
    )?;
    let keys = keys(columns.iter().map_while(|column| column.listed));
    if keys.iter().all(|&key| key == 0) {
        let fault = Fault::new(
            Code::BadMapping,
            format!("`{}` has no column to sort by", builder.name),
        );
        return refuse_element(element, fault.hint("give a column `Sort=\"true\"`"));
    }
    let mut output = Output {
        is_sorted: true,
        ..Output::asynchronous("Output")
    };
    for (taken, sort_key) in columns
        .into_iter()
        .zip(keys.into_iter().chain(std::iter::repeat(0)))
    {
        let source = &builder.pipeline[taken.id];
        if source.data_type.kind.is_long() {
            let message = format!(
                "`{}` is {}, which cannot pass through a `Sort`",
                source.name, source.data_type
            );
            let hint = "leave it out with `IsUsed=\"false\"`, or sort in the query";
            return refuse_element(
                taken.listed.unwrap_or(element),
                Fault::new(Code::ColumnType, message).hint(hint),
            );
        }
        let comparison_flags = taken.listed.map_or(Some(0), declared::comparison_flags)?;
        builder.inputs[0].column(taken.id).properties = vec![
            property("NewComparisonFlags", comparison_flags),
            property("NewSortKeyPosition", sort_key),
        ];
        let column = OutputColumn::new(taken.name, source.data_type)
            .with([property("SortColumnId", taken.id)]);
        output.columns.push(OutputColumn {
            sort_key,
            comparison_flags,
            ..column
        });
    }
    builder.outputs.push(output);
    Some(())
}

/// Each listed column's sort key position. Keys go by `SortKeyPosition`, then in the order listed.
fn keys<'a>(listed: impl Iterator<Item = Element<'a>>) -> Vec<i64> {
    let mut positions = Vec::new();
    let mut keys = Vec::new();
    for column in listed {
        let (stated, is_descending) = (
            column.number(Word::SortKeyPosition),
            column.text(Word::SortOrder) == "Desc",
        );
        if column.flag(Word::Sort) || (stated != 0 && column.given(Word::Sort).is_none()) {
            keys.push((
                stated == 0,
                stated.unsigned_abs(),
                positions.len(),
                is_descending || stated < 0,
            ));
        }
        positions.push(0);
    }
    keys.sort_unstable();
    for ((.., column, is_descending), position) in keys.into_iter().zip(1..) {
        positions[column] = if is_descending { -position } else { position };
    }
    positions
}
