//! `Encoding`.

use crate::prelude::*;
use crate::values::list::{byte_array, bytes, checked_byte_array};

/// An `Encoding`. Reading with the ones of one byte a character cannot fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8 { has_mark: bool },
    Utf16 { is_big_endian: bool },
    Ascii,
    Other(&'static encoding_rs::Encoding),
}

impl Object for Encoding {
    fn type_name(&self) -> &str {
        "Encoding"
    }
}

impl Encoding {
    pub fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 { .. } | Self::Ascii => encoding_rs::UTF_8,
            Self::Utf16 { is_big_endian } => {
                if is_big_endian {
                    encoding_rs::UTF_16BE
                } else {
                    encoding_rs::UTF_16LE
                }
            }
            Self::Other(codec) => codec,
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 { .. } => text.into(),
            Self::Utf16 { is_big_endian } => text
                .encode_utf16()
                .flat_map(if is_big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                })
                .collect(),
            Self::Ascii => text
                .encode_utf16()
                .map(|unit| if unit < 128 { unit as u8 } else { b'?' })
                .collect(),
            Self::Other(codec) => {
                let one = |character: char| match codec.encode(character.encode_utf8(&mut [0; 4])) {
                    (bytes, _, false) => bytes.into_owned(),
                    _ => vec![b'?'],
                };
                text.chars().flat_map(one).collect()
            }
        }
    }

    /// The byte-order mark that starts a file.
    pub fn mark(self) -> Vec<u8> {
        if matches!(self, Self::Utf8 { has_mark: true } | Self::Utf16 { .. }) {
            self.encode("\u{feff}")
        } else {
            Vec::new()
        }
    }

    fn code_page(self) -> Option<i64> {
        match self {
            Self::Utf8 { .. } => Some(65001),
            Self::Utf16 { is_big_endian } => Some(1200 + i64::from(is_big_endian)),
            Self::Ascii => Some(20127),
            Self::Other(codec) => codec.name().strip_prefix("windows-")?.parse().ok(),
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        let codec = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        Ok(match name.to_ascii_lowercase().as_str() {
            "utf8" | "utf-8" | "65001" => Self::Utf8 { has_mark: true },
            "unicode" | "utf-16" | "utf-16le" | "1200" => Self::Utf16 {
                is_big_endian: false,
            },
            "bigendianunicode" | "utf-16be" | "1201" => Self::Utf16 {
                is_big_endian: true,
            },
            "ascii" | "us-ascii" | "20127" => Self::Ascii,
            "default" | "28591" => Self::Other(encoding_rs::WINDOWS_1252),
            label => Self::Other(
                codec(label)
                    .or(codec(&format!("windows-{label}")))
                    .ok_or_else(|| unsupported(format!("the encoding `{name}`")))?,
            ),
        })
    }
}

pub const TYPES: &[Type] = &[
    Type::new(
        "System.Text",
        "class Encoding",
        &[
            row(
                "static Encoding UTF8; \
                 static Encoding Unicode; \
                 static Encoding BigEndianUnicode; \
                 static Encoding ASCII; \
                 static Encoding Default;",
                |a| Encoding::named(a.name).map(handle),
            ),
            row(
                "static Encoding GetEncoding(dynamic nameOrCodePage);",
                |a| Encoding::named(&a.shown(0)?).map(handle),
            ),
            row("byte[] GetBytes(string s);", |a| {
                checked_byte_array(&a.this::<Encoding>()?.encode(&a.text(0)?))
            }),
            row("int GetByteCount(string s);", |a| {
                ok(a.this::<Encoding>()?.encode(&a.text(0)?).len())
            }),
            row("int CodePage;", |a| {
                a.this::<Encoding>()?
                    .code_page()
                    .map_or_else(|| Err(unsupported("`CodePage` of this encoding")), ok)
            }),
            row("byte[] GetPreamble();", |a| {
                Ok(byte_array(&a.this::<Encoding>()?.mark()))
            }),
            row(
                "string GetString(byte[] bytes); \
                 string GetString(byte[] bytes, int index, int count);",
                |a| {
                    let (encoding, mut bytes) =
                        (*a.this::<Encoding>()?, bytes(a.call, a.required(0)?)?);
                    bytes
                        .iter_mut()
                        .filter(|byte| encoding == Encoding::Ascii && !byte.is_ascii())
                        .for_each(|byte| *byte = b'?');
                    ok(encoding
                        .codec()
                        .decode_without_bom_handling(&bytes[a.range(1, bytes.len())?])
                        .0
                        .as_ref())
                },
            ),
        ],
    )
    .help("`Default` is Windows-1252."),
    Type::new(
        "System.Text",
        "class UTF8Encoding : Encoding",
        &[row(
            "void new(bool encoderShouldEmitUTF8Identifier = false);",
            |a| {
                Ok(handle(Encoding::Utf8 {
                    has_mark: a.flag(0)?,
                }))
            },
        )],
    ),
    Type::new(
        "System.Text",
        "class ASCIIEncoding : Encoding",
        &[row("void new();", |_| Ok(handle(Encoding::Ascii)))],
    ),
    Type::new(
        "System.Text",
        "class UnicodeEncoding : Encoding",
        &[row("void new();", |_| {
            Encoding::named("unicode").map(handle)
        })],
    ),
];
