//! Byte offsets to the protocol's positions, which count UTF-16 units, and back.

use gen_lsp_types::Position;

/// A range of bytes in a text.
pub type Range = std::ops::Range<usize>;

/// A text with the start of each line. The protocol ends lines at LF, CRLF and a lone CR.
pub struct Lines {
    text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: String) -> Self {
        let breaks = text.match_indices(['\n', '\r']);
        let ends = breaks.filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = std::iter::once(0)
            .chain(ends.map(|(at, _)| at + 1))
            .collect();
        Self { text, starts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset) - 1
    }

    /// A line without its break. Past the last, an empty one at the end of the text.
    pub fn line(&self, line: usize) -> Range {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        let (start, next) = (start_of(line), start_of(line + 1));
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }

    /// How many UTF-16 units these bytes are.
    pub fn width(&self, range: Range) -> u32 {
        self.text
            .get(range)
            .map_or(0, |text| text.encode_utf16().count() as u32)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        Position::new(line as u32, self.width(self.starts[line]..offset))
    }

    pub fn range(&self, range: &Range) -> gen_lsp_types::Range {
        gen_lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    /// A position past the end of its line means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line as usize);
        let mut units = 0;
        let found = self.text[line.clone()]
            .char_indices()
            .find(|(_, character)| {
                units += character.len_utf16();
                units > position.character as usize
            });
        found.map_or(line.end, |(at, _)| line.start + at)
    }
}

#[cfg(test)]
mod tests {
    use super::{Lines, Position};

    #[test]
    fn counts_utf16_units_and_every_line_end() {
        let lines = Lines::new("a\r\n𝄞é!\rz".into());
        for (offset, line, character) in [(1, 0, 1), (3, 1, 0), (7, 1, 2), (9, 1, 3), (11, 2, 0)] {
            assert_eq!(lines.position(offset), Position::new(line, character));
            assert_eq!(lines.offset(Position::new(line, character)), offset);
        }
        assert_eq!(lines.offset(Position::new(0, 99)), 1);
        assert_eq!(lines.offset(Position::new(1, 1)), 3);
        assert_eq!(lines.offset(Position::new(99, 0)), 12);
    }
}
