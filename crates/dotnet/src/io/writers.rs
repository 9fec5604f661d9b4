//! `StreamWriter` and `StringWriter`.

use std::path::PathBuf;

use super::IO;
use super::streams::{Mode, Stream};
use crate::NEW_LINE;
use crate::prelude::*;
use crate::system::encoding::Encoding;
use crate::system::environment::written;
use crate::system::string_builder::StringBuilder;

pub const TYPES: &[Type] = &[
    Type::new(
        IO,
        "class TextWriter : IDisposable",
        &[
            row(
                "void Write(object value); \
                 void Write(string format, params object[] args); \
                 void WriteLine(object value = null); \
                 void WriteLine(string format, params object[] args);",
                |a| {
                    let (writer, text) = (a.this::<Writer>()?, written(a)?);
                    writer.write(a.call, &text)?;
                    if a.name == "WriteLine" {
                        let end = writer.new_line.borrow().clone();
                        writer.write(a.call, &end.into())?;
                    }
                    ok(())
                },
            ),
            row("string NewLine;", |a| {
                ok(a.this::<Writer>()?.new_line.borrow().clone())
            })
            .set(|a| {
                *a.this::<Writer>()?.new_line.borrow_mut() = a.text(0)?;
                ok(())
            }),
            row("void Flush(); void Close(); void Dispose();", |a| {
                a.this::<Writer>()?.flush().and_then(ok)
            }),
        ],
    ),
    Type::new(
        IO,
        "class StreamWriter : TextWriter",
        &[
            row(
                "void new(dynamic pathOrStream, Encoding encoding = null); \
                 void new(string path, bool append, Encoding encoding = null);",
                |a| Writer::to_argument(a, encoding(a)).map(handle),
            ),
            row("bool AutoFlush;", |a| {
                ok(a.this::<Writer>()?.flushes_always.get())
            })
            .set(|a| {
                a.this::<Writer>()?.flushes_always.set(a.flag(0)?);
                ok(())
            }),
        ],
    ),
    Type::new(
        IO,
        "class StringWriter : TextWriter",
        &[
            row(
                "void new(StringBuilder sb = null); void new(IFormatProvider formatProvider);",
                |a| Ok(handle(Writer::to_builder(a.any().unwrap_or_default()))),
            ),
            row("StringBuilder GetStringBuilder();", |a| {
                Ok(Value::from_object(builder(a)?))
            }),
            row("string ToString();", |a| {
                builder(a)?.0.borrow().clone().finish()
            }),
        ],
    ),
];

pub struct Writer {
    target: Target,
    new_line: RefCell<Text>,
    flushes_always: Cell<bool>,
}

enum Target {
    Builder(Rc<StringBuilder>),
    Stream(Rc<Stream>, Encoding),
}

/// The encoding among the arguments, or else UTF-8 with no byte-order mark.
pub fn encoding(a: &Args) -> Encoding {
    a.any()
        .map_or(Encoding::Utf8 { has_mark: false }, |encoding| *encoding)
}

fn builder(a: &Args) -> Result<Rc<StringBuilder>> {
    match &a.this::<Writer>()?.target {
        Target::Builder(builder) => Ok(builder.clone()),
        Target::Stream(..) => Err(a.no_overload()),
    }
}

impl Writer {
    fn new(target: Target) -> Self {
        Self {
            target,
            new_line: RefCell::new(NEW_LINE.into()),
            flushes_always: Cell::new(false),
        }
    }

    pub fn to_builder(builder: Rc<StringBuilder>) -> Self {
        Self::new(Target::Builder(builder))
    }

    fn to_stream(stream: Rc<Stream>, encoding: Encoding) -> Result<Self> {
        if stream.is_at_start()? {
            stream.write(&encoding.mark())?;
        }
        Ok(Self::new(Target::Stream(stream, encoding)))
    }

    pub fn to_file(a: &Args, path: PathBuf, mode: Mode) -> Result<Self> {
        Self::to_stream(
            Rc::new(Stream::open(a.call, path, mode, true)?),
            encoding(a),
        )
    }

    /// Writes to the first argument, a path or a stream.
    pub fn to_argument(a: &Args, encoding: Encoding) -> Result<Self> {
        let mode = if a.at(1).as_bool() == Ok(true) {
            Mode::Append
        } else {
            Mode::Create
        };
        let open = || {
            let path = super::path_of(a.call, a.required(0)?).ok_or_else(|| a.no_overload())?;
            Stream::open(a.call, path, mode, true).map(Rc::new)
        };
        Self::to_stream(a.at(0).downcast().map_or_else(open, Ok)?, encoding)
    }

    /// What an XML declaration calls its encoding.
    pub fn encoding_name(&self) -> String {
        match self.target {
            Target::Stream(_, Encoding::Ascii) => "us-ascii".into(),
            Target::Builder(_) | Target::Stream(_, Encoding::Utf16 { .. }) => "utf-16".into(),
            Target::Stream(_, encoding) => encoding.codec().name().to_ascii_lowercase(),
        }
    }

    /// XML with a reference for each character that the encoding lacks.
    pub fn with_references(&self, xml: String) -> String {
        let Target::Stream(_, encoding @ (Encoding::Ascii | Encoding::Other(_))) = self.target
        else {
            return xml;
        };
        let spelled = |character: char| match character.to_string() {
            own if character.is_ascii() || encoding.encode(&own)[0] != b'?' => own,
            _ => format!("&#x{:X};", u32::from(character)),
        };
        xml.chars().map(spelled).collect()
    }

    /// `text` is a string or markup.
    pub fn write(&self, call: &mut Call, text: &Value) -> Result<()> {
        match &self.target {
            Target::Builder(builder) => builder.0.borrow_mut().push(call, text),
            Target::Stream(stream, encoding) => {
                let text = text.to_text()?;
                call.host().check_output(&text)?;
                stream.write(&encoding.encode(&text))?;
                if self.flushes_always.get() {
                    stream.flush()
                } else {
                    Ok(())
                }
            }
        }
    }

    pub fn flush(&self) -> Result<()> {
        if let Target::Stream(stream, _) = &self.target {
            stream.flush()
        } else {
            Ok(())
        }
    }
}

impl Object for Writer {
    fn type_name(&self) -> &str {
        if matches!(self.target, Target::Builder(_)) {
            "StringWriter"
        } else {
            "StreamWriter"
        }
    }

    fn plain(&self) -> Option<Value> {
        if let Target::Builder(builder) = &self.target {
            builder.plain()
        } else {
            None
        }
    }
}
