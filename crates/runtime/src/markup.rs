//! Text that is already XML, and remembers which templates wrote it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use bscript_source::{OutputMap, limits};

use crate::output::Context;
use crate::{Call, Name, Object, Result, Text, Value, ValueExt};

/// What one run of a template wrote.
pub struct Rendered {
    /// The text.
    pub text: String,
    /// Where it came from. Empty unless [`Settings::maps_output`](crate::Settings) is on.
    pub map: OutputMap,
    /// What the template left in `output`: a map, or `()` if it never touched it.
    pub output: Value,
    /// Where in the XML the text ends; [`Context::PLAIN`] for a text template.
    pub(crate) end: Context,
}

#[derive(Clone)]
pub(crate) enum Piece {
    Rendered(Rc<Rendered>),
    /// XML that the script vouched for.
    Raw(Text),
    /// A string that was joined on, and prints as any string does.
    Text(Text),
}

impl Piece {
    fn as_str(&self) -> &str {
        match self {
            Piece::Rendered(rendered) => &rendered.text,
            Piece::Raw(text) | Piece::Text(text) => text,
        }
    }
}

/// A sub-template's output or `raw` text, perhaps joined with strings. In operations other than
/// joining and printing it counts as a string.
pub struct Markup {
    /// Only the first `count` are this value's. Joining appends in place where it can, which
    /// keeps `all += part` in a loop linear.
    pieces: Rc<RefCell<Vec<Piece>>>,
    count: usize,
    bytes: usize,
    whole: OnceCell<Text>,
}

impl Markup {
    /// Text that is printed as it stands.
    pub fn raw(xml: impl Into<Text>) -> Markup {
        Markup::of(Piece::Raw(xml.into()))
    }

    pub(crate) fn of(piece: Piece) -> Markup {
        let bytes = piece.as_str().len();
        Markup {
            pieces: Rc::new(RefCell::new(vec![piece])),
            count: 1,
            bytes,
            whole: OnceCell::new(),
        }
    }

    /// Joins markup, and other values as their text.
    pub fn join<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<Markup> {
        let mut joined = Markup {
            pieces: Rc::default(),
            count: 0,
            bytes: 0,
            whole: OnceCell::new(),
        };
        for value in values {
            let added = match value.downcast::<Markup>() {
                Some(first) if joined.count == 0 && first.count == first.pieces.borrow().len() => {
                    joined = Markup {
                        pieces: first.pieces.clone(),
                        whole: OnceCell::new(),
                        ..*first
                    };
                    continue;
                }
                Some(markup) => markup.pieces().collect(),
                None => vec![Piece::Text(value.to_text()?)],
            };
            joined.count += added.len();
            joined.bytes += added
                .iter()
                .map(|piece| piece.as_str().len())
                .sum::<usize>();
            if joined.bytes > limits::OUTPUT_BYTES {
                return Err(limits::exceeded("bytes in one string", limits::OUTPUT_BYTES).into());
            }
            if joined.count > limits::COLLECTION_ITEMS {
                return Err(
                    limits::exceeded("pieces of markup joined", limits::COLLECTION_ITEMS).into(),
                );
            }
            joined.pieces.borrow_mut().extend(added);
        }
        Ok(joined)
    }

    /// The whole text.
    pub fn as_text(&self) -> &Text {
        self.whole.get_or_init(|| {
            self.pieces.borrow()[..self.count]
                .iter()
                .map(Piece::as_str)
                .collect::<String>()
                .into()
        })
    }

    /// The map that the template filled as `output`, if this starts with a template's output.
    pub fn output(&self) -> Option<Value> {
        match self.pieces().next()? {
            Piece::Rendered(rendered) if rendered.output.is_unit() => {
                Some(crate::Map::new().into())
            }
            Piece::Rendered(rendered) => Some(rendered.output.clone()),
            Piece::Raw(_) | Piece::Text(_) => None,
        }
    }

    /// Whether no part of it would be escaped.
    pub(crate) fn is_all_xml(&self) -> bool {
        self.pieces().all(|piece| match piece {
            Piece::Rendered(rendered) => rendered.end != Context::PLAIN,
            Piece::Raw(_) => true,
            Piece::Text(_) => false,
        })
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece> {
        (0..self.count).map(|at| self.pieces.borrow()[at].clone())
    }
}

impl Object for Markup {
    fn type_name(&self) -> &str {
        "markup"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(self.output().filter(|_| name.as_str() == "output"))
    }

    fn member_names(&self) -> Vec<String> {
        vec!["output".into()]
    }

    fn plain(&self) -> Option<Value> {
        Some(self.as_text().clone().into())
    }
}
