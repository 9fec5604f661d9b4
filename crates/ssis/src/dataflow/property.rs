//! The custom properties of components, their ports and their columns.

use std::borrow::Cow;

use super::pipeline::ColumnId;

const MULTILINE_EDITOR: &str =
    "Microsoft.DataTransformationServices.Controls.ModalMultilineStringEditor";

#[derive(Clone)]
pub struct Property<'a> {
    pub name: &'a str,
    pub value: Value<'a>,
    /// Whether a property expression can set it.
    pub takes_expression: bool,
    pub type_converter: &'a str,
    pub editor: &'a str,
    pub description: &'a str,
    pub state: &'a str,
}

#[derive(Clone)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Text(Cow<'a, str>),
    /// A column's lineage id.
    Column(ColumnId),
    /// One of the component's own input columns.
    InputColumn {
        input: usize,
        index: usize,
    },
    /// Where a column must be named and there is none, as for `COUNT(*)`.
    NoColumn,
    /// A value of a .NET type, as text that may hold lineage ids.
    Typed {
        type_name: &'a str,
        text: Cow<'a, str>,
        has_ids: bool,
    },
    Array {
        type_name: &'a str,
        items: Vec<Cow<'a, str>>,
    },
}

pub fn property<'a>(name: &'a str, value: impl Into<Value<'a>>) -> Property<'a> {
    Property {
        name,
        value: value.into(),
        takes_expression: false,
        type_converter: "",
        editor: "",
        description: "",
        state: "",
    }
}

impl<'a> Property<'a> {
    pub fn notifying(self) -> Self {
        Self {
            takes_expression: true,
            ..self
        }
    }

    /// The designer shows the number through this converter.
    pub fn converted(self, type_converter: &'a str) -> Self {
        Self {
            type_converter,
            ..self
        }
    }

    pub fn multiline(self) -> Self {
        Self {
            editor: MULTILINE_EDITOR,
            ..self
        }
    }
}

impl Value<'_> {
    /// Text in which columns stand as `#{lineage id}`.
    pub fn bound(text: String) -> Self {
        Self::Typed {
            type_name: "String",
            text: text.into(),
            has_ids: true,
        }
    }

    /// A number where 0 means that none was chosen.
    pub fn unless_zero(number: i64) -> Self {
        if number == 0 {
            Self::Null
        } else {
            Self::Integer(number)
        }
    }
}

macro_rules! values_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl<'a> From<$type> for Value<'a> {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

values_from! {
    bool => Boolean, i32 => Integer, u32 => Integer, i64 => Integer,
    &'a str => Text, String => Text, Cow<'a, str> => Text, ColumnId => Column
}
