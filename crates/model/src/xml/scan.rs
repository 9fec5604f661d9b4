//! Cuts text into XML events, and refuses whatever is not well formed.
//!
//! The text comes from templates, so a mistake here is the commonest of all, and each is worded
//! for their author. Entities cannot be declared.
//!
//! quick-xml checks no names, characters or single root, so most of this would stay. With those checks it
//! took 1.2 ms to this scanner's 0.76 on 0.5 MB of Biml, which makes reading a third slower in all.

use std::borrow::Cow;
use std::ops::Range;

use bscript_source::{Code, Fault, limits};
use rustc_hash::FxHashMap;

use super::characters::{Place, decode, first_forbidden, is_space, leading_name};

/// A fault at a range of the text.
pub struct Flaw(pub Box<FlawData>);

pub struct FlawData {
    pub range: Range<usize>,
    pub fault: Fault,
    pub label: Option<(Range<usize>, String)>,
}

impl Flaw {
    pub fn of(range: Range<usize>, fault: Fault) -> Self {
        Self(Box::new(FlawData {
            range,
            fault,
            label: None,
        }))
    }

    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self::of(range, Fault::new(Code::IllFormedXml, message))
    }

    pub fn hint(mut self, hint: &str) -> Self {
        self.0.fault.hints.push(hint.to_owned());
        self
    }

    fn label(mut self, range: Range<usize>, message: impl Into<String>) -> Self {
        self.0.label = Some((range, message.into()));
        self
    }
}

/// A name and its offset.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl Name<'_> {
    fn range(self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

pub enum Event<'a> {
    /// A start tag, whose attributes are in [`Scanner::attributes`].
    Start(Name<'a>),
    End,
    /// Decoded text or CDATA, and its offset.
    Text(Cow<'a, str>, usize),
    /// A comment or processing instruction, with its delimiters.
    Aside(Cow<'a, str>),
}

pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    open: Vec<Name<'a>>,
    root: Option<Name<'a>>,
    /// The last start tag ended in `/>`.
    closes_itself: bool,
    pub attributes: Vec<(Name<'a>, Cow<'a, str>)>,
    /// For each namespace prefix, the depth of the outermost open element that declares it.
    prefixes: FxHashMap<&'a str, usize>,
    declared: Vec<&'a str>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Result<Self, Flaw> {
        if let Some((at, fault)) = first_forbidden(text) {
            return Err(Flaw::of(at..at + 1, fault));
        }
        let mut scanner = Self {
            text,
            at: 0,
            open: Vec::new(),
            root: None,
            closes_itself: false,
            attributes: Vec::new(),
            prefixes: FxHashMap::default(),
            declared: Vec::new(),
        };
        scanner.skip("\u{FEFF}");
        // Directives above the declaration leave blank lines, which XML itself would not allow.
        scanner.skip_space();
        if scanner
            .rest()
            .strip_prefix("<?")
            .is_some_and(|rest| leading_name(rest) == "xml")
        {
            scanner.delimited("<?", "?>", "XML declaration")?;
        }
        Ok(scanner)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    #[inline]
    fn skip(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    #[inline]
    fn skip_space(&mut self) -> bool {
        let spaces = self
            .rest()
            .bytes()
            .take_while(|&byte| is_space(byte))
            .count();
        self.at += spaces;
        spaces > 0
    }

    #[inline]
    fn name(&mut self) -> Option<Name<'a>> {
        let name = Name {
            text: leading_name(self.rest()),
            at: self.at,
        };
        self.at += name.text.len();
        (!name.text.is_empty()).then_some(name)
    }

    fn here(&self) -> Range<usize> {
        self.at..self.at + self.rest().chars().next().map_or(0, char::len_utf8)
    }

    /// Moves past something that starts here, and gives what is between its delimiters.
    fn delimited(&mut self, open: &str, close: &str, what: &str) -> Result<&'a str, Flaw> {
        let inside = &self.rest()[open.len()..];
        let length = inside.find(close).ok_or_else(|| {
            Flaw::new(
                self.at..self.at + open.len(),
                format!("this {what} has no `{close}`"),
            )
        })?;
        self.at += open.len() + length + close.len();
        Ok(&inside[..length])
    }

    pub fn next(&mut self) -> Result<Option<Event<'a>>, Flaw> {
        if std::mem::take(&mut self.closes_itself) {
            return Ok(Some(self.close()));
        }
        if self.open.is_empty() {
            self.skip_space();
        }
        let event = match self.rest().as_bytes() {
            [] => {
                return match self.open.last() {
                    Some(name) => Err(unclosed(*name)),
                    None => Ok(None),
                };
            }
            [b'<', b'/', ..] => self.end_tag(),
            [b'<', b'!' | b'?', ..] => self.special(),
            [b'<', ..] => self.start_tag(),
            _ => self.text(),
        };
        event.map(Some)
    }

    fn text(&mut self) -> Result<Event<'a>, Flaw> {
        let (at, rest) = (self.at, self.rest());
        if self.open.is_empty() {
            return Err(self.outside_root());
        }
        let indent = rest
            .bytes()
            .take_while(|byte| matches!(byte, b' ' | b'\n' | b'\t'))
            .count();
        self.at += indent;
        if self.rest().starts_with('<') {
            return Ok(Event::Text(rest[..indent].into(), at));
        }
        self.at += memchr::memchr(b'<', self.rest().as_bytes()).unwrap_or(self.rest().len());
        if let Some(found) = rest[..self.at - at].find("]]>") {
            return Err(
                Flaw::new(at + found..at + found + 3, "`]]>` closes no CDATA section")
                    .hint("write `]]&gt;` for the characters themselves"),
            );
        }
        Ok(Event::Text(
            decode(&rest[..self.at - at], at, Place::Text)?,
            at,
        ))
    }

    fn outside_root(&self) -> Flaw {
        let line = self.rest().lines().next().unwrap_or_default();
        let flaw = Flaw::new(
            self.at..self.at + line.len(),
            "there is text outside the root element",
        );
        match self.root {
            Some(_) => flaw,
            None => flaw.hint(
                "for a template that writes plain text, add `<#@ output extension=\".txt\" #>`",
            ),
        }
    }

    fn special(&mut self) -> Result<Event<'a>, Flaw> {
        let (at, rest) = (self.at, self.rest());
        if rest.starts_with("<![CDATA[") {
            if self.open.is_empty() {
                return Err(self.outside_root());
            }
            let inside = self.delimited("<![CDATA[", "]]>", "CDATA section")?;
            return Ok(Event::Text(decode(inside, at, Place::Verbatim)?, at));
        } else if let Some(comment) = rest.strip_prefix("<!--") {
            self.delimited("<!--", "-->", "comment")?;
            let dashes = at + 4 + comment.find("--").unwrap_or_default();
            if dashes + 3 != self.at {
                return Err(
                    Flaw::new(dashes..dashes + 2, "an XML comment cannot hold `--`")
                        .hint("`<#* ... *#>` comments out anything"),
                );
            }
        } else if rest.starts_with("<?") {
            let inside = self.delimited("<?", "?>", "processing instruction")?;
            let target = leading_name(inside);
            if target.eq_ignore_ascii_case("xml") {
                return Err(Flaw::new(
                    at..self.at,
                    "an XML declaration must come first in the document",
                ));
            }
            if target.is_empty()
                || inside[target.len()..]
                    .bytes()
                    .next()
                    .is_some_and(|byte| !is_space(byte))
            {
                return Err(Flaw::new(
                    at..self.at,
                    "a processing instruction must start with a name",
                ));
            }
        } else if rest.starts_with("<!DOCTYPE") && self.root.is_none() {
            if self.delimited("<!DOCTYPE", ">", "`DOCTYPE`")?.contains('[') {
                let fault = Fault::new(
                    Code::Unsupported,
                    "a `DOCTYPE` cannot declare entities or anything else",
                );
                return Err(Flaw::of(at..at + "<!DOCTYPE".len(), fault));
            }
        } else {
            return Err(Flaw::new(
                at..at + 2,
                "`<!` starts neither a comment nor a CDATA section",
            ));
        }
        Ok(Event::Aside(decode(
            &self.text[at..self.at],
            at,
            Place::Verbatim,
        )?))
    }

    fn start_tag(&mut self) -> Result<Event<'a>, Flaw> {
        self.at += 1;
        let element = self.name().ok_or_else(|| {
            Flaw::new(self.at - 1..self.at, "`<` does not start a tag").hint(
                "write `&lt;` for the character itself, or put the text in `<![CDATA[ ... ]]>`",
            )
        })?;
        match self.root {
            None => self.root = Some(element),
            Some(root) if self.open.is_empty() => {
                let flaw = Flaw::new(
                    element.range(),
                    format!("`{}` comes after the end of the root element", element.text),
                );
                return Err(flaw.label(root.range(), "a document has only this one root"));
            }
            Some(_) => {}
        }
        if self.open.len() == limits::XML_NESTING {
            return Err(Flaw::of(
                element.range(),
                limits::exceeded("nested elements", limits::XML_NESTING),
            ));
        }
        self.open.push(element);
        self.attributes.clear();
        loop {
            let spaced = self.skip_space();
            self.closes_itself = self.skip("/>");
            if self.closes_itself || self.skip(">") {
                break;
            }
            if self.attributes.len() == limits::XML_ATTRIBUTES {
                let fault = limits::exceeded("attributes in one element", limits::XML_ATTRIBUTES);
                return Err(Flaw::of(element.range(), fault));
            }
            self.attribute(element, spaced)?;
        }
        self.check_names(element)?;
        Ok(Event::Start(element))
    }

    fn attribute(&mut self, element: Name<'a>, spaced: bool) -> Result<(), Flaw> {
        let Some(name) = self.name() else {
            return Err(match self.rest().chars().next() {
                None | Some('<') => Flaw::new(
                    element.range(),
                    format!("the tag `<{}` has no `>`", element.text),
                ),
                Some(other) => Flaw::new(
                    self.here(),
                    format!("`{other}` cannot stand in the tag `<{}>`", element.text),
                ),
            });
        };
        if !spaced {
            return Err(Flaw::new(
                name.range(),
                format!("there is no space before `{}`", name.text),
            )
            .hint("inside a value in double quotes, write `&quot;` for one"));
        }
        self.skip_space();
        let assigned = self.skip("=");
        self.skip_space();
        let quote = match self.rest().bytes().next() {
            Some(quote @ (b'"' | b'\'')) if assigned => quote,
            _ => {
                return Err(Flaw::new(
                    name.range(),
                    format!(
                        "the attribute `{}` needs `=` and a value in quotes",
                        name.text
                    ),
                ));
            }
        };
        self.at += 1;
        let rest = self.rest();
        // Most values are short, and need no decoding.
        let is_plain = |&byte: &u8| byte != quote && byte != b'<' && byte != b'&' && byte >= b' ';
        let plain = rest.bytes().take_while(is_plain).count();
        if rest.as_bytes().get(plain) == Some(&quote) {
            self.attributes.push((name, rest[..plain].into()));
            self.at += plain + 1;
            return Ok(());
        }
        let length = memchr::memchr2(quote, b'<', rest.as_bytes())
            .filter(|&end| rest.as_bytes()[end] == quote);
        let length = length.ok_or_else(|| {
            Flaw::new(
                name.range(),
                format!(
                    "the value of `{}` lacks its closing quote, or holds a `<`",
                    name.text
                ),
            )
            .hint("write `&lt;` for a `<` in a value")
        })?;
        self.attributes
            .push((name, decode(&rest[..length], self.at, Place::Attribute)?));
        self.at += length + 1;
        Ok(())
    }

    fn check_names(&mut self, element: Name<'a>) -> Result<(), Flaw> {
        let names = self.attributes.iter().map(|(name, _)| *name);
        let first = |name: Name| names.clone().find(|other| other.text == name.text);
        let is_doubled = |name: &Name| first(*name).is_some_and(|first| first.at != name.at);
        if let Some(name) = names.clone().find(is_doubled) {
            let flaw = Flaw::new(
                name.range(),
                format!("`{}` has the attribute `{}` twice", element.text, name.text),
            );
            return Err(flaw.label(first(name).unwrap_or(name).range(), "first given here"));
        }
        let prefixed = names
            .chain([element])
            .filter(|name| name.text.bytes().any(|byte| byte == b':'));
        for prefix in prefixed
            .clone()
            .filter_map(|name| name.text.strip_prefix("xmlns:"))
        {
            self.prefixes.entry(prefix).or_insert_with(|| {
                self.declared.push(prefix);
                self.open.len()
            });
        }
        for name in prefixed {
            let (prefix, local) = name.text.split_once(':').unwrap_or_default();
            if leading_name(local).is_empty() || local.contains(':') || prefix.is_empty() {
                return Err(Flaw::new(
                    name.range(),
                    format!("`{}` is not a valid name", name.text),
                ));
            }
            if !matches!(prefix, "xml" | "xmlns") && !self.prefixes.contains_key(prefix) {
                return Err(Flaw::new(
                    name.range(),
                    format!("no `xmlns:{prefix}` declares the prefix `{prefix}`"),
                ));
            }
        }
        Ok(())
    }

    fn end_tag(&mut self) -> Result<Event<'a>, Flaw> {
        let at = self.at;
        self.at += 2;
        let name = self
            .name()
            .ok_or_else(|| Flaw::new(at..at + 2, "`</` is not followed by a name"))?;
        self.skip_space();
        if !self.skip(">") {
            return Err(Flaw::new(
                name.range(),
                format!("the tag `</{}` has no `>`", name.text),
            ));
        }
        let stray = || Flaw::new(name.range(), format!("`</{}>` closes nothing", name.text));
        match self.open.last() {
            Some(open) if open.text == name.text => Ok(self.close()),
            Some(&open) if self.open.iter().any(|outer| outer.text == name.text) => {
                Err(unclosed(open).label(
                    name.range(),
                    format!("`</{}>` should come before this", open.text),
                ))
            }
            Some(open) => {
                let mut flaw = stray().label(open.range(), format!("`{}` is open here", open.text));
                flaw.0.fault = flaw.0.fault.suggest(name.text, [open.text]);
                Err(flaw)
            }
            None => Err(stray()),
        }
    }

    fn close(&mut self) -> Event<'a> {
        while let Some(prefix) = self
            .declared
            .pop_if(|prefix| self.prefixes.get(prefix) == Some(&self.open.len()))
        {
            self.prefixes.remove(prefix);
        }
        self.open.pop();
        Event::End
    }
}

fn unclosed(name: Name) -> Flaw {
    Flaw::new(name.range(), format!("`<{}>` is not closed", name.text))
}
