//! The format for people, drawn by codespan from clipped and redacted excerpts.

use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, termcolor::Buffer};

use crate::secrets::{MASK, secrets};
use crate::{Diagnostic, Location, Severity, Sources, Span};

/// Bytes of a long line that are shown before the start of a span, and from it on.
const SHOWN_BEFORE: usize = 100;
const SHOWN_AFTER: usize = 120;

pub fn write(sources: &Sources, diagnostic: &Diagnostic, color: bool) -> String {
    let mut excerpts = Excerpts(Vec::new());
    let mut label = |style, span, message: &str| {
        let excerpt = Excerpt::of(sources, span);
        let label = codespan::Label::new(style, excerpts.0.len(), excerpt.marked.clone());
        excerpts.0.push(excerpt);
        label.with_message(message)
    };
    let mut labels = Vec::from_iter(
        diagnostic
            .span
            .map(|span| label(codespan::LabelStyle::Primary, span, "")),
    );
    for related in diagnostic.related() {
        labels.push(label(
            codespan::LabelStyle::Secondary,
            related.span,
            &related.message,
        ));
    }
    let severity = match diagnostic.severity {
        Severity::Note => codespan::Severity::Note,
        Severity::Warning => codespan::Severity::Warning,
        Severity::Error => codespan::Severity::Error,
    };
    let drawn = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code)
        .with_message(&diagnostic.message)
        .with_labels(labels)
        .with_notes(
            diagnostic
                .hints
                .iter()
                .map(|hint| format!("hint: {hint}"))
                .collect(),
        );

    let mut buffer = if color {
        Buffer::ansi()
    } else {
        Buffer::no_color()
    };
    match term::emit_to_write_style(&mut buffer, &term::Config::default(), &excerpts, &drawn) {
        Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
        Err(_) => super::lines::short(sources, diagnostic),
    }
}

/// The line on which a span starts, as it may be shown.
struct Excerpt {
    path: String,
    location: Location,
    line: String,
    marked: Range<usize>,
}

impl Excerpt {
    fn of(sources: &Sources, span: Span) -> Excerpt {
        let file = sources.get(span.file);
        let location = file.location(span.start as usize);
        let whole = file.line_range(location.line);
        let mut line = file.text()[whole.clone()].to_owned();
        let within =
            |offset: u32| line.floor_char_boundary((offset as usize).saturating_sub(whole.start));
        let mut marked = [within(span.start), within(span.end)];

        // Secrets go first: clipping could cut off the key that gives one away.
        let mut edits: Vec<_> = secrets(&line).map(|secret| (secret, MASK)).collect();
        edits.reverse();
        apply(&mut line, &mut marked, edits);
        let tail = line.floor_char_boundary(marked[0] + SHOWN_AFTER)..line.len();
        let head = 0..line.floor_char_boundary(marked[0].saturating_sub(SHOWN_BEFORE));
        let clips = [tail, head].into_iter().filter(|clip| !clip.is_empty());
        apply(&mut line, &mut marked, clips.map(|clip| (clip, "…")));

        // A control character could drive the terminal.
        let line = line.replace(|c: char| c.is_ascii_control() && c != '\t', " ");
        Excerpt {
            path: file.path().display().to_string(),
            location,
            line,
            marked: marked[0]..marked[1],
        }
    }
}

/// Makes replacements, given from right to left, and keeps `offsets` on the same text.
fn apply(
    line: &mut String,
    offsets: &mut [usize],
    edits: impl IntoIterator<Item = (Range<usize>, &'static str)>,
) {
    for (range, replacement) in edits {
        for offset in offsets.iter_mut().filter(|offset| **offset > range.start) {
            *offset = range.start + replacement.len() + offset.saturating_sub(range.end);
        }
        line.replace_range(range, replacement);
    }
}

/// Each excerpt poses as a file of one line.
struct Excerpts(Vec<Excerpt>);

impl<'a> Files<'a> for Excerpts {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].path)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].line)
    }

    fn line_index(&'a self, _: usize, _: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_range(&'a self, id: usize, index: usize) -> Result<Range<usize>, Error> {
        match index {
            0 => Ok(0..self.0[id].line.len()),
            given => Err(Error::LineTooLarge { given, max: 0 }),
        }
    }

    fn line_number(&'a self, id: usize, _: usize) -> Result<usize, Error> {
        Ok(self.0[id].location.line)
    }

    fn column_number(&'a self, id: usize, _: usize, _: usize) -> Result<usize, Error> {
        Ok(self.0[id].location.column)
    }
}
