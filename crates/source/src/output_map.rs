//! The way back from rendered text to the template that wrote it.
//!
//! A *site* is a piece of template text or a nugget. A *piece* is a stretch of output from one
//! site; there are millions, so each takes eight bytes. A *frame* is a run of pieces from one
//! call of one template, and holds what they share.

use std::sync::Arc;

use crate::{Origin, Span, Trace};

/// A place in a template that writes output.
#[derive(Clone, Debug)]
pub struct Site {
    /// The text or the nugget.
    pub span: Span,
    /// The output is a copy of the span, so offsets carry over.
    pub copied: bool,
    /// The includes that brought it into its template.
    pub includes: Trace,
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    offset: u32,
    site: u32,
}

#[derive(Clone, Debug)]
struct Frame {
    first_piece: usize,
    sites: Arc<[Site]>,
    calls: Trace,
}

/// Maps offsets in rendered text to their origins. Keep the offset, and ask only when there is
/// something to report: an [`Origin`] is built on demand.
#[derive(Clone, Debug, Default)]
pub struct OutputMap {
    pieces: Vec<Piece>,
    frames: Vec<Frame>,
}

impl OutputMap {
    /// The map of a text that is just what stands at `span`.
    pub fn of_copy(span: Span) -> OutputMap {
        OutputMap::of_site(
            Site {
                span,
                copied: true,
                includes: Trace::default(),
            },
            Trace::default(),
        )
    }

    /// The map of a text that one site wrote.
    pub fn of_site(site: Site, calls: Trace) -> OutputMap {
        let mut map = OutputMap::default();
        map.enter(Arc::new([site]), calls);
        map.push(0, 0);
        map
    }

    /// Says that the pieces to come are from these sites, reached through these calls.
    pub fn enter(&mut self, sites: Arc<[Site]>, calls: Trace) {
        let first_piece = self.pieces.len();
        self.frames.pop_if(|frame| frame.first_piece == first_piece);
        self.frames.push(Frame {
            first_piece,
            sites,
            calls,
        });
    }

    /// Starts a piece at `offset`, written by the site with this index.
    #[inline]
    pub fn push(&mut self, offset: usize, site: u32) {
        self.pieces.push(Piece {
            offset: offset as u32,
            site,
        });
    }

    /// Makes room for `factor` times the pieces that it has.
    pub fn grow(&mut self, factor: usize) {
        self.pieces.reserve(self.pieces.len() * factor);
    }

    /// Takes in the map of a text that was inserted at `offset`, then resumes the current frame.
    pub fn append(&mut self, offset: usize, other: &OutputMap) {
        let resumed = self.frames.last().cloned();
        let base = self.pieces.len();
        self.frames.pop_if(|frame| frame.first_piece == base);
        let moved = |frame: &Frame| Frame {
            first_piece: base + frame.first_piece,
            ..frame.clone()
        };
        self.frames.extend(other.frames.iter().map(moved));
        let shifted = |piece: &Piece| Piece {
            offset: piece.offset + offset as u32,
            site: piece.site,
        };
        self.pieces.extend(other.pieces.iter().map(shifted));
        if let Some(frame) = resumed {
            self.enter(frame.sites, frame.calls);
        }
    }

    /// Whether no piece is recorded.
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Where the output in `range` came from: exactly that text if the template holds it, else
    /// the nugget that printed its start. `None` only if the map is empty.
    pub fn origin(&self, range: std::ops::Range<usize>) -> Option<Origin> {
        let index = self
            .pieces
            .partition_point(|piece| piece.offset as usize <= range.start)
            .saturating_sub(1);
        let piece = self.pieces.get(index)?;
        let frame = self
            .frames
            .partition_point(|frame| frame.first_piece <= index)
            .checked_sub(1)?;
        let Frame { sites, calls, .. } = &self.frames[frame];
        let site = sites.get(piece.site as usize)?;
        let within = |offset: usize| offset.saturating_sub(piece.offset as usize);
        let span = match site.copied {
            true => site.span.slice(within(range.start)..within(range.end)),
            false => site.span,
        };
        Some(Origin {
            span,
            trace: site.includes.steps().chain(calls.steps()).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Sources, StepKind};

    #[test]
    fn inserted_text_keeps_its_own_places_and_calls() {
        let file = Sources::default().add("t", "0123456789").id();
        let site = |range, copied| Site {
            span: Span::new(file, range),
            copied,
            includes: Trace::default(),
        };
        let call = Span::new(file, 3..4);
        let inner = OutputMap::of_site(
            site(8..10, true),
            Trace::default().then(StepKind::Call, call),
        );

        let mut map = OutputMap::default();
        map.enter(
            Arc::new([site(0..3, true), site(4..7, false)]),
            Trace::default(),
        );
        map.push(0, 0);
        map.append(3, &inner);
        map.push(5, 1);

        let at = |range| {
            map.origin(range)
                .map(|origin| (origin.span.range(), origin.trace.len()))
        };
        assert_eq!(at(1..9), Some((1..3, 0)));
        assert_eq!(at(4..5), Some((9..10, 1)));
        assert_eq!(at(20..21), Some((4..7, 0)));
    }
}
