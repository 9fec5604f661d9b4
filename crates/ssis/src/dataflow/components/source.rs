//! What sources share.

use super::prelude::*;
use crate::dataflow::mapping::Externals;

/// The output of a source: every external column that `Columns` does not drop.
pub fn output<'a>(
    builder: &Builder<'_, 'a>,
    externals: Externals<'a>,
    handling: Handling<'a>,
) -> Option<Output<'a>> {
    let column = |(position, external): (usize, &ExternalColumn<'a>)| {
        Some(OutputColumn {
            external: Some((0, position)),
            handling,
            ..OutputColumn::new(external.name.clone(), external.data_type)
        })
    };
    let mut columns: Vec<_> = externals.columns.iter().enumerate().map(column).collect();
    let mut is_listed = vec![false; columns.len()];
    for listed in builder.element.items(Word::Columns) {
        let position =
            externals.require(listed.text(Word::SourceColumn), listed, Word::SourceColumn)?;
        if std::mem::replace(&mut is_listed[position], true) {
            return mapping::refuse_second_use(listed, &externals.columns[position].name);
        }
        columns[position] = columns[position]
            .take()
            .filter(|_| mapping::is_used(listed))
            .map(|column| OutputColumn {
                name: mapping::target_name(listed, &column.name),
                sort_key: listed.number(Word::SortKeyPosition),
                ..column
            });
    }
    let columns: Vec<_> = columns.into_iter().flatten().collect();
    let mut keys: Vec<_> = columns
        .iter()
        .map(|column| column.sort_key.unsigned_abs())
        .filter(|&key| key != 0)
        .collect();
    keys.sort_unstable();
    let fault = if columns.is_empty() {
        Fault::new(
            Code::BadMapping,
            format!("`{}` uses none of its columns", builder.name),
        )
    } else if !keys.iter().copied().eq(1..=keys.len() as u64) {
        Fault::new(
            Code::UnsortedInput,
            "each `SortKeyPosition` must be used once, counting from 1",
        )
    } else {
        let is_sorted = !keys.is_empty();
        return Some(Output {
            columns,
            is_sorted,
            external_columns: externals.columns,
            ..Output::asynchronous("Output")
        });
    };
    refuse_element(builder.element, fault)
}

/// Adds a database source's output, and an error output that repeats its columns.
pub fn add_outputs<'a>(builder: &mut Builder<'_, 'a>, output: Output<'a>) {
    let copy = |column: &OutputColumn<'a>| OutputColumn::new(column.name.clone(), column.data_type);
    let mut columns = Vec::with_capacity(output.columns.len() + 2);
    columns.extend(output.columns.iter().map(copy));
    builder.outputs.push(output);
    builder.add_error_columns(Output {
        columns,
        ..Output::asynchronous("Error")
    });
}
