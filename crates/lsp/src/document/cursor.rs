//! What kind of name stands at a place, or is about to be typed there.

use super::code::{Kind, Token};
use super::markup::Tag;
use super::{Document, Role};
use crate::lines::Range;

/// The functions whose first argument is a template.
const TEMPLATE_CALLS: [&str; 3] = ["render", "CallBimlScript", "CallBimlScriptWithOutput"];

/// The functions whose first argument is a data file.
const FILE_CALLS: [&str; 5] = [
    "read_csv",
    "read_excel",
    "read_json",
    "read_text",
    "csv_header",
];

/// How many tokens back the call around a place is looked for.
const LONGEST_CALL: usize = 500;

pub struct Cursor<'a> {
    pub place: Place<'a>,
    /// The name there, which may be empty.
    pub name: Range,
}

/// An element is an index into the document's elements.
pub enum Place<'a> {
    /// After a `<`, or between tags where one could be typed.
    Element {
        parent: Option<usize>,
        has_bracket: bool,
    },
    EndTag {
        open: Option<usize>,
    },
    Attribute {
        element: usize,
    },
    Value {
        element: usize,
        attribute: &'a str,
    },
    Directive,
    DirectiveAttribute {
        directive: &'a Tag,
    },
    DirectiveValue {
        directive: &'a Tag,
        attribute: &'a str,
    },
    Path,
    /// A word in code that follows no dot.
    Variable,
    /// A word after a dot, and the index of the token before that dot.
    Member {
        owner: usize,
    },
    /// A key in the map that is passed to the template at this path.
    Property {
        template: Range,
    },
    /// The name in `root.tables["…"]`.
    Item {
        collection: &'a str,
    },
}

/// Where in a tag a place is.
enum Part<'a> {
    Name,
    Attribute,
    Value(&'a str),
}

fn touches(range: &Range, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}

impl Document {
    pub fn cursor(&self, offset: usize) -> Option<Cursor<'_>> {
        let structure = self.structure();
        if let Role::Code(_) = self.role() {
            return self
                .in_code(offset)
                .filter(|_| !structure.tokens.is_empty());
        }
        let mut directives = structure.directives.iter();
        if let Some((directive, found)) =
            directives.find_map(|tag| Some((tag, self.in_tag(tag, offset)?)))
        {
            let (part, name) = found;
            let place = match part {
                Part::Name => Place::Directive,
                Part::Attribute => Place::DirectiveAttribute { directive },
                Part::Value(attribute) if attribute.eq_ignore_ascii_case("file") => Place::Path,
                Part::Value(attribute) => Place::DirectiveValue {
                    directive,
                    attribute,
                },
            };
            return Some(Cursor { place, name });
        }
        let mut nuggets = structure
            .segments
            .iter()
            .filter(|segment| segment.kind != bscript::syntax::SegmentKind::Text);
        match nuggets.find(|nugget| touches(&nugget.span.range(), offset)) {
            Some(nugget) if nugget.is_code() => self.in_code(offset),
            Some(_) => None,
            None => self.in_markup(offset),
        }
    }

    fn in_tag(&self, tag: &Tag, offset: usize) -> Option<(Part<'_>, Range)> {
        if touches(&tag.name, offset) {
            return Some((Part::Name, tag.name.clone()));
        }
        touches(&(tag.name.end..tag.close), offset).then_some(())?;
        let found = tag
            .attributes
            .iter()
            .find_map(|attribute| match &attribute.value {
                Some(value) if touches(value, offset) => {
                    Some((Part::Value(self.slice(&attribute.name)), value.clone()))
                }
                _ => touches(&attribute.name, offset)
                    .then(|| (Part::Attribute, attribute.name.clone())),
            });
        let follows_space = self.text()[..offset].ends_with(char::is_whitespace);
        found.or(follows_space.then_some((Part::Attribute, offset..offset)))
    }

    fn in_markup(&self, offset: usize) -> Option<Cursor<'_>> {
        let markup = &self.structure().markup;
        let mut opaque = markup.comments.iter().chain(&markup.cdata);
        if opaque.any(|range| range.start < offset && offset < range.end) {
            return None;
        }
        if let Some((name, open)) = markup
            .end_tags
            .iter()
            .find(|(name, _)| touches(name, offset))
        {
            return Some(Cursor {
                place: Place::EndTag { open: *open },
                name: name.clone(),
            });
        }
        let started = markup
            .elements
            .partition_point(|element| element.tag.name.start <= offset);
        let last = started
            .checked_sub(1)
            .map(|index| (index, &markup.elements[index]));
        let Some((element, last)) = last.filter(|(_, last)| offset <= last.tag.close) else {
            let before = self.text()[..offset].trim_end_matches(char::is_alphanumeric);
            let place = Place::Element {
                parent: markup.around(offset),
                has_bracket: false,
            };
            return Some(Cursor {
                place,
                name: before.len()..offset,
            });
        };
        let (part, name) = self.in_tag(&last.tag, offset)?;
        let place = match part {
            Part::Name => Place::Element {
                parent: last.parent,
                has_bracket: true,
            },
            Part::Attribute => Place::Attribute { element },
            Part::Value(attribute) => Place::Value { element, attribute },
        };
        self.is_literal(&name).then_some(Cursor { place, name })
    }

    fn in_code(&self, offset: usize) -> Option<Cursor<'_>> {
        let tokens = &self.structure().tokens;
        let here = tokens.iter().position(|token| match token.kind {
            Kind::Word => touches(&token.range, offset),
            Kind::Sign => false,
            _ => {
                token.range.start < offset
                    && offset <= token.range.end
                    && !self.is_closed_at(token, offset)
            }
        });
        let Some(index) = here else {
            let before = tokens.partition_point(|token| token.range.end <= offset);
            return Some(self.word(&tokens[..before], offset..offset));
        };
        let (before, token) = (&tokens[..index], &tokens[index]);
        match token.kind {
            Kind::Word => Some(self.word(before, token.range.clone())),
            Kind::String => {
                let place = match self.last_three(before) {
                    [_, call, "("]
                        if TEMPLATE_CALLS.contains(&call) || FILE_CALLS.contains(&call) =>
                    {
                        Place::Path
                    }
                    [".", collection, "["] => Place::Item { collection },
                    _ => return None,
                };
                Some(Cursor {
                    place,
                    name: self.unquoted(token),
                })
            }
            _ => None,
        }
    }

    fn is_closed_at(&self, token: &Token, offset: usize) -> bool {
        token.kind == Kind::String && offset == token.range.end && self.unquoted(token).end < offset
    }

    fn word(&self, before: &[Token], name: Range) -> Cursor<'_> {
        let place = match self.last_three(before) {
            [_, owner, "."] if !matches!(owner, "" | ".") => Place::Member {
                owner: before.len() - 2,
            },
            [_, _, "{" | ","] => self
                .rendered(before)
                .map_or(Place::Variable, |template| Place::Property { template }),
            _ => Place::Variable,
        };
        Cursor { place, name }
    }

    /// The path in `render("path", #{`, if that brace is the innermost open bracket.
    fn rendered(&self, before: &[Token]) -> Option<Range> {
        match &before[..self.open_bracket(before)?] {
            [start @ .., path, _, hash] if self.slice(&hash.range) == "#" => {
                matches!(self.last_three(start), [_, "render", "("]).then(|| self.unquoted(path))
            }
            _ => None,
        }
    }

    /// The innermost bracket that these tokens leave open.
    pub fn open_bracket(&self, before: &[Token]) -> Option<usize> {
        let mut depth = 0;
        let mut recent = before.iter().enumerate().rev().take(LONGEST_CALL);
        let (index, _) = recent.find(|(_, token)| {
            match self.slice(&token.range) {
                ")" | "]" | "}" => depth += 1,
                "(" | "[" | "{" => depth -= 1,
                _ => {}
            }
            depth < 0
        })?;
        Some(index)
    }

    fn last_three(&self, tokens: &[Token]) -> [&str; 3] {
        [3, 2, 1].map(|back| {
            tokens
                .len()
                .checked_sub(back)
                .map_or("", |index| self.slice(&tokens[index].range))
        })
    }

    /// The inside of a string, whether or not its closing quote is there yet.
    fn unquoted(&self, string: &Token) -> Range {
        let written = self.slice(&string.range);
        let mut opened = written.trim_start_matches(['@', '$']).chars();
        opened.next();
        let rest = opened.as_str();
        let inside = rest
            .strip_suffix(['"', '\'', '`'])
            .or(rest.strip_suffix("${"))
            .unwrap_or(rest);
        let start = string.range.end - rest.len();
        start..start + inside.len()
    }
}
