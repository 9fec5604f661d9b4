//! The text that a template is writing, the place in the XML that it has reached, and its map.

mod context;
mod escape;

use std::cell::Cell;
use std::sync::Arc;

use bscript_source::{Fault, OutputMap, Site, Trace, limits};
use bscript_syntax::Language;

use crate::markup::Piece;
use crate::{Markup, Rendered, Value};
pub use context::Context;
use context::{Holds, Mode};
use escape::Trust;

/// A piece of a template's own text.
pub struct Literal {
    text: Box<str>,
    /// The contexts before and after it when it was last written. They seldom change, so the text
    /// is scanned once rather than each time round a loop.
    passage: Cell<Option<(Context, Context)>>,
}

impl Literal {
    pub fn new(text: &str) -> Literal {
        Literal {
            text: text.into(),
            passage: Cell::new(None),
        }
    }
}

/// From this many bytes on, a text grows by this factor.
const LONG: usize = 1 << 20;
const GROWTH: usize = 8;

pub struct Output {
    text: String,
    /// The length at which to make more room.
    milestone: usize,
    context: Context,
    /// C# code, not the template's text, opened the current attribute, section or text element.
    /// It will close it too, so what it prints meanwhile is markup.
    is_hand_built: bool,
    mapper: Option<Mapper>,
}

struct Mapper {
    map: OutputMap,
    calls: Trace,
    /// The address of the sites that the map's current frame uses.
    sites: usize,
}

impl Output {
    /// `calls` is the way to this template, if the output is to be mapped.
    pub fn new(is_text: bool, capacity: usize, calls: Option<Trace>) -> Output {
        Output {
            text: String::with_capacity(capacity),
            milestone: capacity.clamp(LONG, limits::OUTPUT_BYTES),
            context: if is_text {
                Context::PLAIN
            } else {
                Context::BETWEEN_ELEMENTS
            },
            is_hand_built: false,
            mapper: calls.map(|calls| Mapper {
                map: OutputMap::default(),
                calls,
                sites: 0,
            }),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn clear(&mut self) {
        let calls = self.mapper.take().map(|mapper| mapper.calls);
        *self = Output::new(self.context == Context::PLAIN, 0, calls);
    }

    pub fn finish(&mut self, output: Value) -> Rendered {
        let map = self
            .mapper
            .take()
            .map(|mapper| mapper.map)
            .unwrap_or_default();
        Rendered {
            text: std::mem::take(&mut self.text),
            map,
            output,
            end: self.context,
        }
    }

    /// Says which site writes next.
    #[inline]
    pub fn begin(&mut self, sites: &Arc<[Site]>, site: u32) -> Result<(), Box<Fault>> {
        if let Some(mapper) = &mut self.mapper {
            if mapper.sites != sites.as_ptr().addr() {
                mapper.sites = sites.as_ptr().addr();
                mapper.map.enter(sites.clone(), mapper.calls.clone());
            }
            mapper.map.push(self.text.len(), site);
        }
        if self.text.len() > self.milestone {
            return self.make_room();
        }
        Ok(())
    }

    /// Grows a long text in large steps. Room costs nothing until it is used, and each step leaves
    /// a copy behind.
    #[cold]
    fn make_room(&mut self) -> Result<(), Box<Fault>> {
        if self.text.len() > limits::OUTPUT_BYTES {
            let fault = limits::exceeded("bytes of output", limits::OUTPUT_BYTES);
            return Err(fault.hint("look for a loop that never ends").into());
        }
        self.milestone = limits::OUTPUT_BYTES.min(self.text.len().saturating_mul(GROWTH));
        self.text.reserve(self.milestone - self.text.len() + LONG);
        if let Some(mapper) = &mut self.mapper {
            mapper.map.grow(GROWTH);
        }
        Ok(())
    }

    #[inline]
    pub fn literal(&mut self, literal: &Literal) {
        let (before, from) = (self.context, self.text.len());
        self.text.push_str(&literal.text);
        self.is_hand_built = false;
        match literal.passage.get() {
            Some((known, after)) if known == before => self.context = after,
            _ => {
                self.context = before.after(&self.text, from);
                // The start of the name is not part of this text, and may differ next time.
                literal
                    .passage
                    .set((before.mode != Mode::ElementName).then_some((before, self.context)));
            }
        }
    }

    /// Prints a value's text, by the rule of `language`.
    #[inline]
    pub fn value(&mut self, text: &str, language: Language) -> Result<(), Box<Fault>> {
        if !escape::is_inert(text, self.context.mode) {
            return self.value_with_care(text, language).map_err(Box::new);
        }
        self.text.push_str(text);
        Ok(())
    }

    #[inline(never)]
    fn value_with_care(&mut self, text: &str, language: Language) -> Result<(), Fault> {
        escape::check_characters(text)?;
        match language {
            Language::Rhai if self.is_in_tag() => {
                escape::check_name(text)?;
                self.xml(text);
            }
            Language::Rhai => self.escaped(text, Trust::Nothing),
            _ if self.takes_markup(text) => {
                self.xml(text);
                self.is_hand_built = self.context != Context::BETWEEN_ELEMENTS;
            }
            _ => self.escaped(text, Trust::Entities),
        }
        Ok(())
    }

    /// Prints markup. Each piece is begun anew at the printing site, since a rendered one brings
    /// places of its own.
    pub fn markup(
        &mut self,
        markup: &Markup,
        language: Language,
        sites: &Arc<[Site]>,
        site: u32,
    ) -> Result<(), Box<Fault>> {
        for piece in markup.pieces() {
            self.begin(sites, site)?;
            match piece {
                Piece::Text(text) => self.value(&text, language)?,
                Piece::Raw(xml) => self.xml(&xml),
                Piece::Rendered(rendered) => self.rendered(&rendered, language)?,
            }
        }
        Ok(())
    }

    fn rendered(&mut self, rendered: &Rendered, language: Language) -> Result<(), Box<Fault>> {
        let (text, from) = (&rendered.text, self.text.len());
        let is_xml = rendered.end != Context::PLAIN;
        let is_rhai = language == Language::Rhai;
        match self.context.mode {
            Mode::Content if is_xml && self.context == Context::BETWEEN_ELEMENTS => {
                self.text.push_str(text);
                self.context = rendered.end;
            }
            Mode::Plain => self.text.push_str(text),
            _ if is_xml && (self.is_in_tag() || self.takes_markup(text)) => self.xml(text),
            Mode::Content if is_xml && is_rhai => self.xml(text),
            // The callee has escaped its values as content already.
            Mode::Attribute(_) if is_xml && is_rhai => self.escaped(
                &text.replace('\t', "&#9;").replace('\n', "&#10;"),
                Trust::Entities,
            ),
            Mode::CData(_) if is_xml && is_rhai && !text.contains('<') => {
                self.xml(&format!("]]>{text}<![CDATA["))
            }
            _ => self.value(text, language)?,
        }
        if let Some(mapper) = self
            .mapper
            .as_mut()
            .filter(|_| self.text.len() - from == text.len())
        {
            mapper.map.append(from, &rendered.map);
        }
        Ok(())
    }

    fn xml(&mut self, xml: &str) {
        let from = self.text.len();
        self.text.push_str(xml);
        self.context = self.context.after(&self.text, from);
    }

    fn escaped(&mut self, text: &str, trust: Trust) {
        let from = self.text.len();
        escape::append(&mut self.text, text, self.context.mode, trust);
        if !matches!(self.context.mode, Mode::Content | Mode::Attribute(_)) {
            self.context = self.context.after(&self.text, from);
        }
    }

    fn is_in_tag(&self) -> bool {
        use Mode::{Bang, BangDash, Closing, ElementName, Open, StartTag};
        matches!(
            self.context.mode,
            Open | ElementName | StartTag | Closing | Bang | BangDash
        )
    }

    /// Whether a C# string is markup here.
    fn takes_markup(&self, text: &str) -> bool {
        let is_elements = || {
            let inner = text
                .trim()
                .strip_prefix('<')
                .and_then(|text| text.strip_suffix('>'));
            inner.is_some_and(|inner| inner.starts_with(|c: char| c.is_alphabetic() || c == '!'))
        };
        self.is_hand_built
            || self.is_in_tag()
            || self.context.mode == Mode::Content
                && match self.context.holds {
                    Holds::Elements => true,
                    Holds::Text => false,
                    Holds::Unknown => is_elements(),
                }
    }
}
