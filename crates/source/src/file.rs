//! Source files, and byte ranges in them.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

/// Names a file among its [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A byte range in the decoded text of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of `range` in `file`. The limit on file size keeps offsets within 32 bits.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        let (start, end) = (range.start as u32, range.end as u32);
        Span { file, start, end }
    }

    /// The bytes covered.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`, or just this span if their files differ.
    pub fn to(self, last: Span) -> Span {
        let end = if last.file == self.file {
            self.end.max(last.end)
        } else {
            self.end
        };
        Span { end, ..self }
    }

    /// A part of this span, counted from its start and kept inside it.
    pub fn slice(self, part: Range<usize>) -> Span {
        let at = |offset: usize| {
            (self.start as usize)
                .saturating_add(offset)
                .min(self.end as usize)
        };
        Span::new(self.file, at(part.start)..at(part.end))
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// A file's path and decoded text.
pub struct SourceFile {
    id: FileId,
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// The id that spans in this file carry.
    pub fn id(&self) -> FileId {
        self.id
    }

    /// The path as diagnostics show it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text under `span`; empty if the span does not fit this file.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The line and column of a byte offset.
    pub fn location(&self, offset: usize) -> Location {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts().partition_point(|&start| start <= offset);
        let column = self.text[self.line_range(line).start..offset]
            .chars()
            .count()
            + 1;
        Location { line, column }
    }

    /// The bytes of a line, counted from 1, without its line break.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |index| {
            self.line_starts()
                .get(index)
                .copied()
                .unwrap_or(self.text.len())
        };
        let (start, next) = (start_of(line.saturating_sub(1)), start_of(line));
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// The files read so far. It only grows, and clones share it, so a span stays valid.
#[derive(Clone, Debug, Default)]
pub struct Sources(Arc<RwLock<Vec<Arc<SourceFile>>>>);

impl Sources {
    /// Adds a file.
    pub fn add(&self, path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<SourceFile> {
        let mut files = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let file = Arc::new(SourceFile {
            id: FileId(files.len() as u32),
            path: path.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        });
        files.push(file.clone());
        file
    }

    /// The file with this id, which must have come from these sources.
    pub fn get(&self, id: FileId) -> Arc<SourceFile> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)[id.0 as usize].clone()
    }

    /// Every file, in the order added.
    pub fn all(&self) -> Vec<Arc<SourceFile>> {
        self.0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// `path:line:column` for the start of a span.
    pub fn place(&self, span: Span) -> String {
        let file = self.get(span.file);
        let Location { line, column } = file.location(span.start as usize);
        format!("{}:{line}:{column}", file.path().display())
    }
}
