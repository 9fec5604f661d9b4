//! What the grammar builds: byte ranges, with directives not yet understood.

use crate::SegmentKind;

pub type Range = std::ops::Range<usize>;

pub enum Item {
    Plain(SegmentKind, Range),
    Directive {
        content: Range,
        name: Range,
        attributes: Vec<Attribute>,
    },
    Broken,
}

pub struct Attribute {
    pub name: Range,
    /// Without its quotes.
    pub value: Range,
}
