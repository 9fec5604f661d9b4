//! The columns that flow along a path.

use std::fmt;

use super::pipeline::{ColumnId, OutputId, Pipeline};

/// What leaves an output. Of two columns with one name, the later hides the earlier.
#[derive(Clone, Copy)]
pub struct Stream<'p, 'a> {
    pub pipeline: &'p Pipeline<'a>,
    pub from: OutputId,
}

impl<'p> Stream<'p, '_> {
    /// The outputs that created its columns, the latest first.
    fn outputs(self) -> impl Iterator<Item = OutputId> {
        std::iter::successors(Some(self.from), move |&id| {
            let input = self.pipeline[id].synchronous_input?;
            Some(
                self.pipeline.components[id.component].inputs[input]
                    .path
                    .as_ref()?
                    .from,
            )
        })
    }

    /// The asynchronous output where its rows start, which decides their order.
    pub fn origin(self) -> OutputId {
        self.outputs().last().unwrap_or(self.from)
    }

    /// Every column of this name in any letter case, hidden ones too, the latest first.
    pub fn matches(self, name: &str) -> impl Iterator<Item = ColumnId> {
        let outputs = self
            .outputs()
            .filter(move |&id| !self.pipeline[id].columns.is_empty());
        outputs.flat_map(move |id| {
            let output = &self.pipeline[id];
            let positions = output.name_index().matches(&output.columns, name);
            positions.map(move |index| ColumnId { output: id, index })
        })
    }

    pub fn find(self, name: &str) -> Option<ColumnId> {
        self.matches(name)
            .min_by_key(|&id| self.pipeline[id].name != name)
    }

    /// The columns that are not hidden, in Biml's order: those of the latest component first.
    pub fn columns(self) -> Vec<ColumnId> {
        let mut columns = Vec::new();
        for output in self.outputs() {
            let is_latest = columns.is_empty();
            let created =
                (0..self.pipeline[output].columns.len()).map(|index| ColumnId { output, index });
            columns.extend(
                created.filter(|&id| is_latest || self.find(&self.pipeline[id].name) == Some(id)),
            );
        }
        columns
    }

    pub fn names(self) -> impl Iterator<Item = &'p str> {
        self.columns()
            .into_iter()
            .map(move |id| &*self.pipeline[id].name)
    }

    /// The columns that its rows are sorted by, the first key first.
    pub fn sort_keys(self) -> Vec<ColumnId> {
        let output = self.origin();
        let columns =
            (0..self.pipeline[output].columns.len()).map(|index| ColumnId { output, index });
        let mut keys: Vec<_> = columns
            .filter(|&id| self.pipeline[id].sort_key != 0)
            .collect();
        keys.sort_by_key(|&id| self.pipeline[id].sort_key.unsigned_abs());
        keys
    }
}

/// As an `OutputPathName` spells it.
impl fmt::Display for Stream<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let component = &self.pipeline.components[self.from.component];
        write!(
            f,
            "{}.{}",
            component.name, self.pipeline[self.from].biml_name
        )
    }
}
