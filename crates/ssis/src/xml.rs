//! A streaming XML writer. Every value is escaped, and none needs to be allocated first.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// Where escaped text goes.
pub struct Text<'a> {
    out: &'a mut String,
    special: &'static [bool; 256],
}

const fn special_bytes(in_attribute: bool) -> [bool; 256] {
    let mut special = [false; 256];
    special[b'&' as usize] = true;
    special[b'<' as usize] = true;
    special[b'>' as usize] = true;
    special[b'\r' as usize] = true;
    special[b'"' as usize] = in_attribute;
    special[b'\n' as usize] = in_attribute;
    special[b'\t' as usize] = in_attribute;
    special
}

static IN_ATTRIBUTE: [bool; 256] = special_bytes(true);
static IN_CONTENT: [bool; 256] = special_bytes(false);

impl Text<'_> {
    #[inline]
    pub fn push(&mut self, text: &str) {
        // No early exit, so that the usual case, nothing to escape, runs without branches.
        if text
            .bytes()
            .fold(false, |found, byte| found | self.special[usize::from(byte)])
        {
            self.push_escaping(text);
        } else {
            self.out.push_str(text);
        }
    }

    fn push_escaping(&mut self, text: &str) {
        let mut done = 0;
        for (index, byte) in text.bytes().enumerate() {
            if self.special[usize::from(byte)] {
                self.out.push_str(&text[done..index]);
                self.out.push_str(match byte {
                    b'&' => "&amp;",
                    b'<' => "&lt;",
                    b'>' => "&gt;",
                    b'"' => "&quot;",
                    b'\r' => "&#xD;",
                    b'\n' => "&#xA;",
                    _ => "&#x9;",
                });
                done = index + 1;
            }
        }
        self.out.push_str(&text[done..]);
    }
}

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}

/// An attribute's value or an element's text. A tuple is its parts, joined.
pub trait Value {
    fn write(&self, text: &mut Text);
}

impl Value for str {
    #[inline]
    fn write(&self, text: &mut Text) {
        text.push(self);
    }
}

impl Value for String {
    fn write(&self, text: &mut Text) {
        text.push(self);
    }
}

impl Value for Cow<'_, str> {
    fn write(&self, text: &mut Text) {
        text.push(self);
    }
}

impl<T: Value + ?Sized> Value for &T {
    #[inline]
    fn write(&self, text: &mut Text) {
        (**self).write(text);
    }
}

impl Value for fmt::Arguments<'_> {
    fn write(&self, text: &mut Text) {
        // Writing to a string cannot fail.
        let _ = text.write_fmt(*self);
    }
}

/// `true` or `false`, as in a data flow.
impl Value for bool {
    fn write(&self, text: &mut Text) {
        text.out.push_str(if *self { "true" } else { "false" });
    }
}

/// A value that is written many times, escaped once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Escaped(String);

impl Escaped {
    pub fn new(value: impl Value) -> Self {
        let mut out = String::with_capacity(128);
        value.write(&mut Text {
            out: &mut out,
            special: &IN_ATTRIBUTE,
        });
        Self(out)
    }
}

impl Value for Escaped {
    #[inline]
    fn write(&self, text: &mut Text) {
        text.out.push_str(&self.0);
    }
}

macro_rules! integer_values {
    ($($integer:ty),*) => {$(
        impl Value for $integer {
            fn write(&self, text: &mut Text) {
                text.out.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )*};
}
integer_values!(u8, u16, u32, u64, usize, i32, i64);

macro_rules! tuple_values {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Value),*> Value for ($($part,)*) {
            #[inline]
            fn write(&self, text: &mut Text) {
                $(self.$index.write(text);)*
            }
        }
    )*};
}
tuple_values!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// What was written last in the innermost open element.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Name,
    Attribute,
    Text,
    Child,
}

struct Open {
    name: &'static str,
    /// The writer's length and state before this element, for `close_or_omit`.
    before: (usize, Last),
}

/// An indented document, with each start tag on one line.
pub struct Xml {
    out: String,
    open: Vec<Open>,
    /// The depth at which this fragment will be appended.
    base: usize,
    last: Last,
}

impl Xml {
    /// Starts a file as SSIS saves it: UTF-8 with a byte order mark.
    pub fn document() -> Self {
        let mut xml = Self::fragment(0);
        xml.out
            .push_str("\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>");
        xml
    }

    /// Starts elements at a depth. Each begins with a line break.
    pub fn fragment(depth: usize) -> Self {
        Self {
            out: String::new(),
            open: Vec::new(),
            base: depth,
            last: Last::Child,
        }
    }

    /// The same, with room for so many bytes.
    pub fn with_capacity(depth: usize, bytes: usize) -> Self {
        Self {
            out: String::with_capacity(bytes),
            ..Self::fragment(depth)
        }
    }

    /// Takes over the fragment's memory, since that is most of a package.
    pub fn append(&mut self, mut fragment: Xml) -> &mut Self {
        if !fragment.out.is_empty() {
            self.end_start_tag(Last::Child);
            fragment.out.insert_str(0, &self.out);
            self.out = fragment.out;
        }
        self
    }

    pub fn open(&mut self, name: &'static str) -> &mut Self {
        let before = (self.out.len(), self.last);
        self.end_start_tag(Last::Name);
        self.new_line();
        self.out.push('<');
        self.out.push_str(name);
        self.open.push(Open { name, before });
        self
    }

    #[inline]
    pub fn attr(&mut self, name: &str, value: impl Value) -> &mut Self {
        debug_assert!(
            matches!(self.last, Last::Name | Last::Attribute),
            "{name} is late"
        );
        self.out.push(' ');
        self.out.push_str(name);
        self.out.push_str("=\"");
        value.write(&mut Text {
            out: &mut self.out,
            special: &IN_ATTRIBUTE,
        });
        self.out.push('"');
        self.last = Last::Attribute;
        self
    }

    #[inline]
    pub fn attr_if(&mut self, condition: bool, name: &str, value: impl Value) -> &mut Self {
        if condition {
            self.attr(name, value)
        } else {
            self
        }
    }

    #[inline]
    pub fn attr_opt(&mut self, name: &str, value: Option<impl Value>) -> &mut Self {
        match value {
            Some(value) => self.attr(name, value),
            None => self,
        }
    }

    pub fn text(&mut self, value: impl Value) -> &mut Self {
        self.end_start_tag(Last::Text);
        value.write(&mut Text {
            out: &mut self.out,
            special: &IN_CONTENT,
        });
        self
    }

    pub fn cdata(&mut self, text: &str) -> &mut Self {
        self.end_start_tag(Last::Text);
        self.out.push_str("<![CDATA[");
        self.out.push_str(&text.replace("]]>", "]]]]><![CDATA[>"));
        self.out.push_str("]]>");
        self
    }

    /// Writes markup that is known to be well formed, on a line of its own.
    pub fn raw(&mut self, markup: &str) -> &mut Self {
        self.end_start_tag(Last::Child);
        self.new_line();
        self.out.push_str(markup);
        self
    }

    /// Writes `<name>value</name>`.
    pub fn leaf(&mut self, name: &'static str, value: impl Value) -> &mut Self {
        self.open(name).text(value).close()
    }

    pub fn close(&mut self) -> &mut Self {
        let Some(Open { name, .. }) = self.open.pop() else {
            return self;
        };
        if matches!(self.last, Last::Name | Last::Attribute) {
            self.out.push_str(" />");
        } else {
            if self.last == Last::Child {
                self.new_line();
            }
            self.out.push_str("</");
            self.out.push_str(name);
            self.out.push('>');
        }
        self.last = Last::Child;
        self
    }

    /// Closes the element, or takes it back if it has no attribute and no content.
    pub fn close_or_omit(&mut self) -> &mut Self {
        if self.last != Last::Name {
            return self.close();
        }
        if let Some(Open {
            before: (length, last),
            ..
        }) = self.open.pop()
        {
            self.out.truncate(length);
            self.last = last;
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.out.is_empty()
    }

    pub fn finish(self) -> String {
        self.out
    }

    #[inline]
    fn end_start_tag(&mut self, next: Last) {
        if matches!(self.last, Last::Name | Last::Attribute) {
            self.out.push('>');
        }
        self.last = next;
    }

    #[inline]
    fn new_line(&mut self) {
        const INDENT: &str = "\n                                                                ";
        let width = 2 * (self.base + self.open.len());
        self.out.push_str(INDENT.get(..=width).unwrap_or(INDENT));
    }
}
