//! The attributes of one directive, checked against the table and read by name.

use bscript_source::Code;

use crate::tree::{Attribute, Range};
use crate::{DirectiveHelp, Input, Spanned};

pub struct Attributes<'i, 'a> {
    pub input: &'i mut Input<'a>,
    directive: &'static DirectiveHelp,
    at: Range,
    given: Vec<(&'static str, Range)>,
    has_unknown: bool,
}

impl<'i, 'a> Attributes<'i, 'a> {
    pub fn new(
        input: &'i mut Input<'a>,
        directive: &'static DirectiveHelp,
        at: &Range,
        written: Vec<Attribute>,
    ) -> Self {
        let mut attributes = Self {
            input,
            directive,
            at: at.clone(),
            given: Vec::new(),
            has_unknown: false,
        };
        for attribute in written {
            attributes.add(attribute);
        }
        attributes
    }

    fn add(&mut self, Attribute { name, value }: Attribute) {
        let written = self.input.slice(&name);
        let effective = self.directive.attributes.iter().map(|(name, _)| *name);
        let mut all = effective
            .clone()
            .chain(self.directive.ignored.iter().copied());
        match all.find(|known| known.eq_ignore_ascii_case(written)) {
            Some(known) if self.range(known).is_some() => {
                let message = format!("`{known}` is given twice");
                self.input
                    .error(Code::BadDirective, &name, message, "remove one of them");
            }
            Some(known) => self.given.push((known, value)),
            None => {
                self.has_unknown = true;
                let message = format!("`{}` has no attribute `{written}`", self.directive.name);
                self.input.unknown(&name, message, effective);
            }
        }
    }

    pub fn range(&self, name: &str) -> Option<Range> {
        let (_, value) = self.given.iter().find(|(known, _)| *known == name)?;
        Some(value.clone())
    }

    /// The value exactly as written.
    pub fn literal(&self, name: &str) -> Option<Spanned<String>> {
        let range = self.range(name)?;
        Some(self.spanned(self.input.slice(&range).to_owned(), &range))
    }

    /// The value without the spaces around it.
    pub fn text(&self, name: &str) -> Option<Spanned<String>> {
        let range = self.range(name)?;
        Some(self.spanned(self.input.slice(&range).trim().to_owned(), &range))
    }

    pub fn required(&mut self, name: &str) -> Option<Spanned<String>> {
        let text = self.text(name).filter(|text| !text.value.is_empty());
        // An unknown attribute is probably this one misspelt, and is reported already.
        if text.is_none() && !self.has_unknown {
            let directive = self.directive.name;
            let message = format!("`{directive}` needs a value for `{name}`");
            let hint = format!("write `<#@ {directive} {name}=\"…\" #>`");
            let at = self.range(name).unwrap_or(self.at.clone());
            self.input.error(Code::BadDirective, &at, message, hint);
        }
        text
    }

    pub fn integer(&mut self, name: &str) -> Option<Spanned<i64>> {
        let range = self.range(name)?;
        let written = self.input.slice(&range).trim();
        let Ok(number) = written.parse() else {
            let message = format!("`{name}` must be a whole number, not `{written}`");
            let hint = format!("for example, `{name}=\"10\"`");
            self.input.error(Code::BadDirective, &range, message, hint);
            return None;
        };
        Some(self.spanned(number, &range))
    }

    pub fn boolean(&mut self, name: &str) -> Option<bool> {
        let choice = self.choice(name, &[("true", true), ("false", false)])?;
        Some(choice.value)
    }

    /// One of `spellings`, in any letter case. A fault offers only the values in the table.
    pub fn choice<T: Copy>(&mut self, name: &str, spellings: &[(&str, T)]) -> Option<Spanned<T>> {
        let range = self.range(name)?;
        let written = self.input.slice(&range).trim();
        let mut spellings = spellings.iter();
        if let Some((_, value)) = spellings.find(|(text, _)| text.eq_ignore_ascii_case(written)) {
            return Some(self.spanned(*value, &range));
        }
        let (_, offered) = self.directive.attributes.iter().find(|row| row.0 == name)?;
        let message = format!("`{name}` cannot be `{written}`");
        let offered = offered.iter().copied();
        self.input.unknown(&range, message, offered);
        None
    }

    fn spanned<T>(&self, value: T, range: &Range) -> Spanned<T> {
        let span = self.input.span(range);
        Spanned { value, span }
    }
}
