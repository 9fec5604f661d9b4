use bscript_source::Span;

use crate::Directive;

/// One piece of a template.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// What the piece is.
    pub kind: SegmentKind,
    /// Its content: all that stands between a nugget's delimiters, untrimmed, or text to print
    /// exactly as it stands. An escaped delimiter splits text in two, and a dropped line break is
    /// in no segment.
    pub span: Span,
}

/// The kinds of [`Segment`].
#[derive(Clone, Debug, PartialEq)]
pub enum SegmentKind {
    /// Literal text, never empty.
    Text,
    /// `<# … #>`
    Statement,
    /// `<#= … #>`
    Expression,
    /// `<#+ … #>`
    Members,
    /// `<#* … *#>`
    Comment,
    /// `<#@ … #>`
    Directive(Box<Directive>),
}

impl SegmentKind {
    /// The opening and closing delimiters, which are empty for text.
    pub fn delimiters(&self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("", ""),
            Self::Statement => ("<#", "#>"),
            Self::Expression => ("<#=", "#>"),
            Self::Members => ("<#+", "#>"),
            Self::Comment => ("<#*", "*#>"),
            Self::Directive(_) => ("<#@", "#>"),
        }
    }
}

impl Segment {
    /// Whether the content is Rhai or C#.
    pub fn is_code(&self) -> bool {
        matches!(
            self.kind,
            SegmentKind::Statement | SegmentKind::Expression | SegmentKind::Members
        )
    }

    /// The directive, if this is one.
    pub fn directive(&self) -> Option<&Directive> {
        match &self.kind {
            SegmentKind::Directive(directive) => Some(directive),
            _ => None,
        }
    }
}
