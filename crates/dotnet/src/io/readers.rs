//! `StreamReader` and `StringReader`.

use std::io::Read;
use std::path::PathBuf;

use bscript_metadata::files::{decode, io_fault};

use super::streams::Stream;
use super::{IO, subject};
use crate::prelude::*;
use crate::system::encoding::Encoding;
use crate::values::sequence::{Walk, from_fn};
use crate::values::show::check_length;

pub const TYPES: &[Type] = &[
    Type::new(
        IO,
        "class TextReader : IDisposable",
        &[
            row("string ReadLine();", |a| {
                ok(a.this::<Reader>()?.read_line(a.call)?)
            }),
            row("string ReadToEnd();", |a| {
                ok(a.this::<Reader>()?.read_to_end(a.call)?)
            }),
            row("int Read(); int Peek();", |a| {
                let next = a
                    .this::<Reader>()?
                    .next_character(a.call, a.name == "Read")?;
                ok(next.map_or(-1, |character| i64::from(u32::from(character))))
            }),
            row("void Close();", |_| ok(())),
        ],
    ),
    Type::new(
        IO,
        "class StreamReader : TextReader",
        &[
            row(
                "void new(dynamic pathOrStream, Encoding encoding = null, \
                     bool detectEncodingFromByteOrderMarks = true); \
                 void new(dynamic pathOrStream, bool detectEncodingFromByteOrderMarks);",
                |a| Reader::of_argument(a, a.any().as_deref().copied()).map(handle),
            ),
            row("bool EndOfStream;", |a| {
                ok(a.this::<Reader>()?.next_character(a.call, false)?.is_none())
            }),
        ],
    ),
    Type::new(
        IO,
        "class StringReader : TextReader",
        &[row("void new(string s);", |a| {
            Ok(handle(Reader::of_text("StringReader", a.text(0)?)))
        })],
    ),
];

/// Bytes that are read at first. Many scripts want only the header of a large file.
const HEAD: usize = 16 << 10;

#[derive(Clone)]
pub struct Reader {
    type_name: &'static str,
    source: Option<Source>,
    text: RefCell<Text>,
    position: Cell<usize>,
}

#[derive(Clone)]
struct Source {
    path: PathBuf,
    codec: &'static encoding_rs::Encoding,
    /// Whether the reader's text is only the start of the file.
    has_more: Cell<bool>,
    is_checked: Cell<bool>,
}

fn codec(encoding: Option<Encoding>) -> &'static encoding_rs::Encoding {
    encoding.map_or(encoding_rs::UTF_8, Encoding::codec)
}

impl Reader {
    fn of_text(type_name: &'static str, text: Text) -> Self {
        Self {
            type_name,
            source: None,
            text: text.into(),
            position: Cell::new(0),
        }
    }

    pub fn of_file(call: &Call, path: PathBuf, encoding: Option<Encoding>) -> Result<Self> {
        let mut head = Vec::new();
        call.host()
            .files()
            .open(&path)?
            .take(HEAD as u64)
            .read_to_end(&mut head)
            .map_err(|error| io_fault("read", &path, &error))?;
        let source = Source {
            path,
            codec: codec(encoding),
            has_more: Cell::new(head.len() == HEAD),
            is_checked: Cell::new(false),
        };
        let head = Self::of_text("StreamReader", source.codec.decode(&head).0.as_ref().into());
        Ok(Self {
            source: Some(source),
            ..head
        })
    }

    /// Reads the first argument, a path or a stream.
    pub fn of_argument(a: &Args, encoding: Option<Encoding>) -> Result<Self> {
        match a
            .at(0)
            .downcast::<Stream>()
            .filter(|stream| stream.untouched_path().is_none())
        {
            Some(stream) => {
                let bytes = stream.read(usize::MAX)?;
                let text = decode("the stream", &bytes, Some(codec(encoding).name()))?;
                Ok(Self::of_text("StreamReader", (*text).into()))
            }
            None => Self::of_file(a.call, subject(a)?.0, encoding),
        }
    }

    /// Reads on. Given the rest, `measure` says how much of it is wanted and how much is used up.
    fn read(&self, call: &Call, measure: impl Fn(&str) -> (usize, usize)) -> Result<Option<Text>> {
        let (text, start) = (self.text.borrow().clone(), self.position.get());
        let (wanted, used) = measure(&text[start..]);
        // The head may end in the middle of a character or of a line break.
        if let Some(source) = &self.source
            && start + wanted + 8 > text.len()
            && source.has_more.take()
        {
            let whole = source
                .codec
                .decode(&call.host().files().read(&source.path)?)
                .0
                .into_owned();
            self.position.set(whole.floor_char_boundary(start));
            self.text.replace(whole.into());
            return self.read(call, measure);
        }
        let piece = &text[start..start + wanted];
        check_length(piece.len())?;
        if let Some(source) = &self.source
            && piece.contains(['\u{FFFD}', '\0'])
        {
            source.check_encoding(call)?;
        }
        self.position.set(start + used);
        Ok((start < text.len()).then(|| piece.into()))
    }

    /// The start of the text, which may not be in the right encoding.
    pub fn start(&self) -> Text {
        self.text.borrow().clone()
    }

    pub fn read_line(&self, call: &Call) -> Result<Option<Text>> {
        self.read(call, |rest| match rest.find(['\r', '\n']) {
            Some(end) => (end, end + 1 + usize::from(rest[end..].starts_with("\r\n"))),
            None => (rest.len(), rest.len()),
        })
    }

    /// What ended the line that was just read.
    pub fn last_line_break(&self) -> &'static str {
        let text = self.text.borrow();
        ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|end| text[..self.position.get()].ends_with(end))
            .unwrap_or_default()
    }

    /// Reads without moving on.
    pub fn looking_ahead<T>(&self, read: impl FnOnce() -> T) -> T {
        let (start, result) = (self.position.get(), read());
        self.position
            .set(self.text.borrow().floor_char_boundary(start));
        result
    }

    pub fn read_to_end(&self, call: &Call) -> Result<Text> {
        self.read(call, |rest| (rest.len(), rest.len()))
            .map(Option::unwrap_or_default)
    }

    fn next_character(&self, call: &Call, advances: bool) -> Result<Option<char>> {
        let first = self.read(call, |rest| {
            let length = rest.chars().next().map_or(0, char::len_utf8);
            (length, if advances { length } else { 0 })
        });
        Ok(first?.and_then(|first| first.chars().next()))
    }

    pub fn lines(self) -> Walk {
        from_fn(move |call| Ok(self.read_line(call)?.map(Value::from)))
    }
}

impl Source {
    /// Fails unless a replacement character is really in the file.
    fn check_encoding(&self, call: &Call) -> Result<()> {
        if self.is_checked.replace(true) {
            return Ok(());
        }
        let bytes = call.host().files().read(&self.path)?;
        let decoded = decode(
            &self.path.display().to_string(),
            &bytes,
            Some(self.codec.name()),
        );
        let hint = "save it as UTF-8, or pass its encoding, such as `Encoding.GetEncoding(1252)`";
        decoded.map(drop).map_err(|fault| {
            bscript_source::Fault::new(fault.code, fault.message)
                .hint(hint)
                .into()
        })
    }
}

impl Object for Reader {
    fn type_name(&self) -> &str {
        self.type_name
    }
}
