//! The XML in a template's literal text. An XML parser would stop at the first half-typed tag.

use bscript::limits;

use crate::lines::Range;

#[derive(Default)]
pub struct Markup {
    /// In the order of their start tags.
    pub elements: Vec<Element>,
    /// Each end tag's name, and the innermost element that was open there.
    pub end_tags: Vec<(Range, Option<usize>)>,
    pub comments: Vec<Range>,
    pub cdata: Vec<Range>,
}

pub struct Element {
    pub tag: Tag,
    pub parent: Option<usize>,
    /// Past its end tag, or where it turned out to have none.
    pub end: usize,
    /// Between its tags, unless it is empty or its start tag is unfinished.
    pub content: Option<Range>,
}

/// A start tag or a directive.
pub struct Tag {
    pub name: Range,
    pub attributes: Vec<Attribute>,
    /// Where its `>`, `/>` or `#>` starts, or should.
    pub close: usize,
}

pub struct Attribute {
    pub name: Range,
    /// Without its quotes.
    pub value: Option<Range>,
}

impl Element {
    pub fn range(&self) -> Range {
        self.tag.name.start - 1..self.end
    }
}

impl Markup {
    pub fn read(text: &str) -> Self {
        let mut markup = Self::default();
        let mut open = Vec::new();
        let mut scanner = Scanner { text, at: 0 };
        loop {
            scanner.take_while(|character| character != '<');
            let start = scanner.at;
            if scanner.eat("<!--") {
                markup.comments.push(start..scanner.pass("-->"));
            } else if scanner.eat("<![CDATA[") {
                markup.cdata.push(start..scanner.pass("]]>"));
            } else if scanner.eat("</") {
                markup.end_tag(&mut scanner, &mut open);
            } else if !scanner.eat("<") {
                return markup;
            } else if !scanner.rest().starts_with(['?', '!', '#']) {
                markup.start_tag(&mut scanner, &mut open);
            }
        }
    }

    fn start_tag(&mut self, scanner: &mut Scanner, open: &mut Vec<usize>) {
        let tag = scanner.tag("<");
        let is_open = !scanner.eat("/>")
            && scanner.eat(">")
            && !tag.name.is_empty()
            && open.len() < limits::XML_NESTING;
        let last = scanner.text.len();
        self.elements.push(Element {
            tag,
            parent: open.last().copied(),
            end: if is_open { last } else { scanner.at },
            content: is_open.then_some(scanner.at..last),
        });
        if is_open {
            open.push(self.elements.len() - 1);
        }
    }

    fn end_tag(&mut self, scanner: &mut Scanner, open: &mut Vec<usize>) {
        let start = scanner.at - "</".len();
        let name = scanner.name();
        scanner.eat(">");
        self.end_tags.push((name.clone(), open.last().copied()));
        let name_of = |index: &usize| &scanner.text[self.elements[*index].tag.name.clone()];
        let Some(depth) = open
            .iter()
            .rposition(|index| name_of(index) == &scanner.text[name.clone()])
        else {
            return;
        };
        for (inner, index) in open.drain(depth..).enumerate() {
            let element = &mut self.elements[index];
            element.end = if inner == 0 { scanner.at } else { start };
            element.content = element.content.take().map(|content| content.start..start);
        }
    }

    /// An element, then those around it.
    pub fn ancestors(&self, element: Option<usize>) -> impl Iterator<Item = &Element> {
        let get = |index: Option<usize>| self.elements.get(index?);
        std::iter::successors(get(element), move |element| get(element.parent))
    }

    /// The innermost element with this offset between its tags.
    pub fn around(&self, offset: usize) -> Option<usize> {
        let holds = |content: &Range| (content.start..=content.end).contains(&offset);
        self.elements
            .iter()
            .rposition(|element| element.content.as_ref().is_some_and(holds))
    }
}

impl Tag {
    /// Reads the directive whose `<#@` ends at `start`.
    pub fn directive(text: &str, start: usize) -> Self {
        let rest = &text[start..];
        let own = rest.split("<#").next().unwrap_or(rest);
        let length = own
            .find("#>")
            .or_else(|| own.find('\n'))
            .unwrap_or(own.len());
        let mut scanner = Scanner {
            text: &text[..start + length],
            at: start,
        };
        scanner.take_while(|character| character == ' ');
        scanner.tag("\n")
    }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl Scanner<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> Range {
        let start = self.at;
        self.at += self
            .rest()
            .find(|next| !accept(next))
            .unwrap_or(self.rest().len());
        start..self.at
    }

    /// Moves past the next `end`, and says where that is.
    fn pass(&mut self, end: &str) -> usize {
        self.at += self
            .rest()
            .find(end)
            .map_or(self.rest().len(), |at| at + end.len());
        self.at
    }

    fn name(&mut self) -> Range {
        self.take_while(is_name_character)
    }

    /// No value can hold `never`, so one that reaches it has lost its closing quote.
    fn tag(&mut self, never: &str) -> Tag {
        let name = self.name();
        let mut attributes = Vec::new();
        loop {
            self.take_while(|next| !is_name_character(next) && !"<>/".contains(next));
            let attribute = self.name();
            if attribute.is_empty() {
                return Tag {
                    name,
                    attributes,
                    close: self.at,
                };
            }
            attributes.push(Attribute {
                name: attribute,
                value: self.value(never),
            });
        }
    }

    fn value(&mut self, never: &str) -> Option<Range> {
        self.take_while(char::is_whitespace);
        self.eat("=").then_some(())?;
        self.take_while(char::is_whitespace);
        let quote = ["\"", "'"].into_iter().find(|quote| self.eat(quote))?;
        let value = self.take_while(|next| !quote.contains(next) && !never.contains(next));
        if self.eat(quote) {
            return Some(value);
        }
        self.at = value.start;
        Some(self.take_while(|next| !"\r\n<>".contains(next)))
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_:.-".contains(character)
}
