//! Generated Rhai, and the way back from it to the template.

use crate::Span;

/// Rhai keeps columns in 16 bits, so lines are broken well before that.
const LONG_LINE: usize = 2_000;

/// Generated code in which every byte answers to a place in a template.
#[derive(Clone, Debug, Default)]
pub struct Generated {
    /// What the front end found that does not stop the code from running.
    pub warnings: Vec<crate::Diagnostic>,
    text: String,
    /// Where each line but the first starts.
    line_starts: Vec<usize>,
    anchors: Vec<Anchor>,
}

#[derive(Clone, Copy, Debug)]
struct Anchor {
    offset: usize,
    span: Span,
    /// The code from here on is a copy of the span, so offsets carry over.
    copied: bool,
}

impl Generated {
    /// The code.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of lines.
    pub fn lines(&self) -> usize {
        self.line_starts.len() + 1
    }

    /// Attributes what is pushed next to `span`. Call it between tokens: it may break the line.
    pub fn mark(&mut self, span: Span) {
        self.anchor(span, false);
    }

    /// Appends code for the place last marked.
    pub fn push(&mut self, code: &str) {
        let base = self.text.len() + 1;
        self.line_starts
            .extend(code.match_indices('\n').map(|(at, _)| base + at));
        self.text.push_str(code);
    }

    /// Appends the user's own code, which is the text of `span`.
    pub fn copy(&mut self, code: &str, span: Span) {
        self.anchor(span, true);
        self.push(code);
    }

    fn anchor(&mut self, span: Span, copied: bool) {
        if self.text.len() - self.line_starts.last().unwrap_or(&0) > LONG_LINE {
            self.push("\n");
        }
        self.anchors.push(Anchor {
            offset: self.text.len(),
            span,
            copied,
        });
    }

    /// The byte offset of a line and a column in characters, both from 1.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let start = match line.checked_sub(2) {
            Some(index) => self
                .line_starts
                .get(index)
                .copied()
                .unwrap_or(self.text.len()),
            None => 0,
        };
        let rest = &self.text[start..];
        start
            + rest
                .char_indices()
                .nth(column.saturating_sub(1))
                .map_or(rest.len(), |(at, _)| at)
    }

    /// The place that the code at `offset` came from. In copied code, that is one word or sign.
    pub fn span(&self, offset: usize) -> Option<Span> {
        let index = self
            .anchors
            .partition_point(|anchor| anchor.offset <= offset);
        let anchor = self.anchors.get(index.saturating_sub(1))?;
        if !anchor.copied {
            return Some(anchor.span);
        }
        let rest = self.text.get(offset..).unwrap_or_default();
        let word = rest
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(rest.len());
        let length = word.max(rest.chars().next().map_or(0, char::len_utf8));
        let start = offset.saturating_sub(anchor.offset);
        Some(anchor.span.slice(start..start + length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sources;

    #[test]
    fn copied_code_maps_word_by_word() {
        let file = Sources::default().add("t", "<# é +\n total #>");
        let nugget = Span::new(file.id(), 2..15);
        let mut code = Generated::default();
        code.mark(nugget);
        code.push("f(\n");
        code.copy(file.slice(nugget), nugget);
        let at = |line, column| file.slice(code.span(code.offset(line, column)).unwrap());
        assert_eq!(at(1, 1), " é +\n total ");
        assert_eq!(at(2, 4), "+");
        assert_eq!(at(3, 2), "total");
    }
}
