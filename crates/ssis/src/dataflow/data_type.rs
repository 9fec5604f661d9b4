//! The types of a data flow's columns, and how Biml's and SQL Server's types become them.

use std::fmt;

use Facet::{CodePage, Length, Precision, Scale};

/// The code page of non-Unicode text where nothing names one.
pub const DEFAULT_CODE_PAGE: u32 = 1252;

/// A size that some kinds have.
#[derive(Clone, Copy, PartialEq)]
pub enum Facet {
    Length,
    Precision,
    Scale,
    CodePage,
}

macro_rules! kinds {
    ($($kind:ident $name:literal $constant:literal $code:literal [$($facet:ident)*])*) => {
        /// A type without its sizes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind),* }

        impl Kind {
            const ALL: &[Kind] = &[$(Kind::$kind),*];

            /// As a pipeline's `dataType` attribute spells it.
            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => $name),* }
            }

            /// As an expression spells it.
            pub fn constant(self) -> &'static str {
                match self { $(Kind::$kind => $constant),* }
            }

            /// As flat file and cache connections number it.
            pub fn code(self) -> u16 {
                match self { $(Kind::$kind => $code),* }
            }

            /// Its sizes, in the order that a cast gives them.
            pub fn facets(self) -> &'static [Facet] {
                match self { $(Kind::$kind => &[$($facet),*]),* }
            }
        }
    };
}

kinds! {
    Bool "bool" "DT_BOOL" 11 []
    I1 "i1" "DT_I1" 16 []
    I2 "i2" "DT_I2" 2 []
    I4 "i4" "DT_I4" 3 []
    I8 "i8" "DT_I8" 20 []
    Ui1 "ui1" "DT_UI1" 17 []
    Ui2 "ui2" "DT_UI2" 18 []
    Ui4 "ui4" "DT_UI4" 19 []
    Ui8 "ui8" "DT_UI8" 21 []
    R4 "r4" "DT_R4" 4 []
    R8 "r8" "DT_R8" 5 []
    Cy "cy" "DT_CY" 6 []
    Decimal "decimal" "DT_DECIMAL" 14 [Scale]
    Numeric "numeric" "DT_NUMERIC" 131 [Precision Scale]
    Date "date" "DT_DATE" 7 []
    FileTime "filetime" "DT_FILETIME" 64 []
    DbDate "dbDate" "DT_DBDATE" 133 []
    DbTime "dbTime" "DT_DBTIME" 134 []
    DbTime2 "dbTime2" "DT_DBTIME2" 145 [Scale]
    DbTimeStamp "dbTimeStamp" "DT_DBTIMESTAMP" 135 []
    DbTimeStamp2 "dbTimeStamp2" "DT_DBTIMESTAMP2" 304 [Scale]
    DbTimeStampOffset "dbTimeStampOffset" "DT_DBTIMESTAMPOFFSET" 146 [Scale]
    Guid "guid" "DT_GUID" 72 []
    Bytes "bytes" "DT_BYTES" 128 [Length]
    Str "str" "DT_STR" 129 [Length CodePage]
    WStr "wstr" "DT_WSTR" 130 [Length]
    Image "image" "DT_IMAGE" 301 []
    Text "text" "DT_TEXT" 302 [CodePage]
    NText "nText" "DT_NTEXT" 303 []
}

impl Kind {
    pub fn from_constant(constant: &str) -> Option<Kind> {
        Self::ALL
            .iter()
            .copied()
            .find(|kind| kind.constant().eq_ignore_ascii_case(constant))
    }

    pub fn constants() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|kind| kind.constant())
    }

    pub fn is_number(self) -> bool {
        (Self::I1 as u8..=Self::Numeric as u8).contains(&(self as u8))
    }

    pub fn is_temporal(self) -> bool {
        (Self::Date as u8..=Self::DbTimeStampOffset as u8).contains(&(self as u8))
    }

    pub fn is_unicode(self) -> bool {
        matches!(self, Self::WStr | Self::NText)
    }

    pub fn is_ansi(self) -> bool {
        matches!(self, Self::Str | Self::Text)
    }

    pub fn is_text(self) -> bool {
        self.is_unicode() || self.is_ansi()
    }

    /// Whether its values are streams, which cannot be compared.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Image | Self::Text | Self::NText)
    }

    /// The longest value that it holds, and the kind for longer ones.
    pub fn bound(self) -> Option<(u32, Kind)> {
        match self {
            Self::Bytes => Some((8000, Self::Image)),
            Self::Str => Some((8000, Self::Text)),
            Self::WStr => Some((4000, Self::NText)),
            _ => None,
        }
    }

    /// The kind for a Biml `DataType`. `Object` has none.
    pub fn of_biml(name: &str) -> Option<Kind> {
        Some(match name {
            "AnsiString" | "AnsiStringFixedLength" => Self::Str,
            "String" | "StringFixedLength" => Self::WStr,
            "Xml" => Self::NText,
            "Binary" => Self::Bytes,
            "Boolean" => Self::Bool,
            "SByte" => Self::I1,
            "Int16" => Self::I2,
            "Int32" => Self::I4,
            "Int64" => Self::I8,
            "Byte" => Self::Ui1,
            "UInt16" => Self::Ui2,
            "UInt32" => Self::Ui4,
            "UInt64" => Self::Ui8,
            "Single" => Self::R4,
            "Double" => Self::R8,
            "Currency" => Self::Cy,
            "Decimal" | "VarNumeric" => Self::Numeric,
            "Date" => Self::DbDate,
            "Time" => Self::DbTime2,
            "DateTime" => Self::DbTimeStamp,
            "DateTime2" => Self::DbTimeStamp2,
            "DateTimeOffset" => Self::DbTimeStampOffset,
            "Guid" => Self::Guid,
            _ => return None,
        })
    }
}

/// A column's type. A size that its kind lacks is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataType {
    pub kind: Kind,
    pub length: u32,
    pub precision: u32,
    pub scale: u32,
    pub code_page: u32,
}

impl From<Kind> for DataType {
    fn from(kind: Kind) -> Self {
        Self {
            kind,
            length: 0,
            precision: 0,
            scale: 0,
            code_page: 0,
        }
    }
}

impl DataType {
    /// A type from sizes as Biml gives them: a negative length has no limit, and another negative
    /// size is SQL Server's default. `size` is asked only for what the kind has.
    pub fn new(kind: Kind, mut size: impl FnMut(Facet) -> i64) -> Self {
        let mut data_type = Self::from(kind);
        for &facet in kind.facets() {
            *data_type.facet_mut(facet) = match (facet, size(facet)) {
                (Precision, ..=0) => 18,
                (Scale, ..0) if kind.is_temporal() => 7,
                (Scale, ..0) => 0,
                (CodePage, ..=0) => DEFAULT_CODE_PAGE,
                (_, size) => u32::try_from(size).unwrap_or(u32::MAX),
            };
        }
        match kind.bound() {
            Some((longest, kind)) if data_type.length > longest => Self {
                kind,
                length: 0,
                ..data_type
            },
            _ => data_type,
        }
    }

    /// Text or bytes of a length.
    pub fn sized(kind: Kind, length: i64) -> Self {
        Self::new(kind, |facet| if facet == Length { length } else { -1 })
    }

    /// The type for a SQL Server type such as `decimal(9, 2)`. `bare_length` is the length of a
    /// `varchar` that states none: 1 in a table and 30 in a cast.
    pub fn of_sql(sql: &str, bare_length: i64) -> Option<Self> {
        let (name, arguments) = sql.split_once('(').unwrap_or((sql, ""));
        let name = name.trim().trim_matches(['[', ']']).to_ascii_lowercase();
        let mut arguments = arguments
            .split([',', ')'])
            .map(|argument| match argument.trim() {
                "" => None,
                argument if argument.eq_ignore_ascii_case("max") => Some(-1),
                argument => argument.parse().ok(),
            });
        let kind = match name.as_str() {
            "bit" => Kind::Bool,
            "tinyint" => Kind::Ui1,
            "smallint" => Kind::I2,
            "int" | "integer" => Kind::I4,
            "bigint" => Kind::I8,
            "real" => Kind::R4,
            "float" if arguments.next().flatten().is_some_and(|bits| bits <= 24) => Kind::R4,
            "float" | "double precision" => Kind::R8,
            "money" | "smallmoney" => Kind::Cy,
            "decimal" | "dec" | "numeric" => Kind::Numeric,
            "date" => Kind::DbDate,
            "time" => Kind::DbTime2,
            "datetime" | "smalldatetime" => Kind::DbTimeStamp,
            "datetime2" => Kind::DbTimeStamp2,
            "datetimeoffset" => Kind::DbTimeStampOffset,
            "uniqueidentifier" => Kind::Guid,
            "char" | "varchar" => Kind::Str,
            "nchar" | "nvarchar" => Kind::WStr,
            "binary" | "varbinary" => Kind::Bytes,
            "text" => Kind::Text,
            "ntext" | "xml" => Kind::NText,
            "image" | "geography" | "geometry" => Kind::Image,
            "rowversion" | "timestamp" => return Some(Self::sized(Kind::Bytes, 8)),
            "hierarchyid" => return Some(Self::sized(Kind::Bytes, 892)),
            "sysname" => return Some(Self::sized(Kind::WStr, 128)),
            "sql_variant" => return Some(Self::sized(Kind::WStr, 4000)),
            _ => return None,
        };
        Some(Self::new(kind, |facet| match facet {
            CodePage => -1,
            Length => arguments.next().flatten().unwrap_or(bare_length),
            Precision | Scale => arguments.next().flatten().unwrap_or(-1),
        }))
    }

    pub fn facet_mut(&mut self, facet: Facet) -> &mut u32 {
        match facet {
            Length => &mut self.length,
            Precision => &mut self.precision,
            Scale => &mut self.scale,
            CodePage => &mut self.code_page,
        }
    }

    pub fn facet(mut self, facet: Facet) -> u32 {
        *self.facet_mut(facet)
    }

    /// Non-Unicode text in this code page; any other type as it is.
    pub fn in_code_page(self, code_page: u32) -> Self {
        if self.kind.is_ansi() {
            Self { code_page, ..self }
        } else {
            self
        }
    }

    /// Non-Unicode text as the Unicode that ADO.NET makes of it; any other type as it is.
    pub fn as_unicode(self) -> Self {
        match self.kind {
            Kind::Str => Self::sized(Kind::WStr, self.length.into()),
            Kind::Text => Kind::NText.into(),
            _ => self,
        }
    }

    /// What SSIS would refuse in its sizes.
    pub fn problem(self) -> Option<&'static str> {
        match self.kind {
            kind if kind.bound().is_some() && self.length == 0 => Some("needs a `Length`"),
            Kind::Numeric if self.precision > 38 => Some("can have a `Precision` of at most 38"),
            Kind::Numeric if self.scale > self.precision => {
                Some("cannot have a `Scale` above its `Precision`")
            }
            Kind::Decimal if self.scale > 28 => Some("can have a `Scale` of at most 28"),
            kind if kind.is_temporal() && self.scale > 7 => Some("can have a `Scale` of at most 7"),
            _ => None,
        }
    }

    pub fn whole_digits(self) -> u32 {
        self.precision.saturating_sub(self.scale)
    }

    /// Whether some value of this type is too long for `target`.
    pub fn is_longer_than(self, target: Self) -> bool {
        match (self.kind, target.kind) {
            (Kind::Numeric, Kind::Numeric) => {
                self.scale > target.scale || self.whole_digits() > target.whole_digits()
            }
            _ => target.length > 0 && (self.kind.is_long() || self.length > target.length),
        }
    }

    /// The smallest type of this kind that also holds the values of `other`.
    pub fn widened(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        let precision = match self.kind {
            Kind::Numeric => self
                .whole_digits()
                .max(other.whole_digits())
                .saturating_add(scale)
                .min(38),
            _ => 0,
        };
        Self {
            length: self.length.max(other.length),
            precision,
            scale,
            ..self
        }
    }
}

impl fmt::Display for Facet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Length => "length",
            Precision => "precision",
            Scale => "scale",
            CodePage => "code page",
        })
    }
}

/// `DT_WSTR(50)`, `DT_NUMERIC(9, 2)`.
impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sizes = self
            .kind
            .facets()
            .iter()
            .filter(|&&facet| facet != CodePage);
        let sizes: Vec<_> = sizes.map(|&facet| self.facet(facet).to_string()).collect();
        f.write_str(self.kind.constant())?;
        if sizes.is_empty() {
            Ok(())
        } else {
            write!(f, "({})", sizes.join(", "))
        }
    }
}
