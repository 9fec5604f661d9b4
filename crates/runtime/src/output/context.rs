//! Where in an XML document some text ends. This is no parser: ill-formed text is left for the
//! model's reader to report.

pub use bscript_model::vocabulary::Content as Holds;

/// The state after some output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    pub mode: Mode,
    /// What the innermost open element holds. Outside any, or after a child, that is elements.
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A text template, which is not XML.
    Plain,
    Content,
    /// Just after `<`.
    Open,
    ElementName,
    StartTag,
    /// An end tag, a declaration, or the `/` of an empty element.
    Closing,
    /// Inside these quotes.
    Attribute(u8),
    /// Just after `<!`.
    Bang,
    /// Just after `<!-`.
    BangDash,
    /// With this many of the closing signs seen.
    Comment(u8),
    CData(u8),
    Instruction(u8),
}

impl Context {
    pub const PLAIN: Context = Context {
        mode: Mode::Plain,
        holds: Holds::Text,
    };
    pub const BETWEEN_ELEMENTS: Context = Context {
        mode: Mode::Content,
        holds: Holds::Elements,
    };

    /// The state after `output[from..]`.
    pub fn after(mut self, output: &str, from: usize) -> Context {
        if self.mode == Mode::Plain {
            return self;
        }
        for (at, byte) in output.bytes().enumerate().skip(from) {
            if self.mode == Mode::ElementName
                && (byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>'))
            {
                let name = output[..at].rsplit(['<', ':']).next().unwrap_or_default();
                self = Context {
                    mode: Mode::StartTag,
                    holds: bscript_model::vocabulary::content([name]),
                };
            }
            self.mode = match (self.mode, byte) {
                (Mode::Content, b'<') => Mode::Open,
                (Mode::Open | Mode::StartTag, b'/') => Mode::Closing,
                (Mode::Open, b'!') => Mode::Bang,
                (Mode::Open, b'?') => Mode::Instruction(0),
                (Mode::Open, _) => Mode::ElementName,
                (Mode::StartTag, b'"' | b'\'') => Mode::Attribute(byte),
                (Mode::StartTag, b'>') => Mode::Content,
                (Mode::Attribute(quote), _) if byte == quote => Mode::StartTag,
                (Mode::Closing, b'>') => {
                    self.holds = Holds::Elements;
                    Mode::Content
                }
                (Mode::Bang, b'-') => Mode::BangDash,
                (Mode::Bang, b'[') => Mode::CData(0),
                (Mode::Bang, _) => Mode::Closing,
                (Mode::BangDash, _) => Mode::Comment(0),
                (Mode::Comment(2) | Mode::CData(2) | Mode::Instruction(1), b'>') => Mode::Content,
                (Mode::Comment(seen), b'-') => Mode::Comment((seen + 1).min(2)),
                (Mode::CData(seen), b']') => Mode::CData((seen + 1).min(2)),
                (Mode::Comment(_), _) => Mode::Comment(0),
                (Mode::CData(_), _) => Mode::CData(0),
                (Mode::Instruction(_), _) => Mode::Instruction(u8::from(byte == b'?')),
                (mode, _) => mode,
            };
        }
        self
    }
}
