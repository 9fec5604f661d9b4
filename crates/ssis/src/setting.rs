//! Tables that map Biml attributes to SSIS attributes.

use std::borrow::Cow;

use bscript_model::Word;

use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;

/// Pairs of a Biml value and what SSIS writes for it.
pub type Codes = &'static [(&'static str, &'static str)];

/// One attribute, in both languages.
pub struct Setting {
    biml: Word,
    ssis: &'static str,
    form: Form,
    /// What SSIS assumes when the attribute is absent. `None` if it must be present.
    assumed: Option<&'static str>,
}

enum Form {
    Text,
    Number,
    Flag,
    Coded(Codes),
    Variable,
    Connection,
}

const fn setting(biml: Word, ssis: &'static str, form: Form, assumed: &'static str) -> Setting {
    Setting {
        biml,
        ssis,
        form,
        assumed: Some(assumed),
    }
}

pub const fn text(biml: Word, ssis: &'static str) -> Setting {
    setting(biml, ssis, Form::Text, "")
}

pub const fn number(biml: Word, ssis: &'static str) -> Setting {
    setting(biml, ssis, Form::Number, "0")
}

pub const fn flag(biml: Word, ssis: &'static str) -> Setting {
    setting(biml, ssis, Form::Flag, "False")
}

/// The first of the codes is the one that SSIS assumes.
pub const fn coded(biml: Word, ssis: &'static str, codes: Codes) -> Setting {
    setting(biml, ssis, Form::Coded(codes), codes[0].1)
}

/// A reference to a variable, written `User::Name`.
pub const fn variable(biml: Word, ssis: &'static str) -> Setting {
    setting(biml, ssis, Form::Variable, "")
}

/// A reference to a connection, written as its id.
pub const fn connection(biml: Word, ssis: &'static str) -> Setting {
    setting(biml, ssis, Form::Connection, "")
}

impl Setting {
    /// The same, left out when it has this value.
    pub const fn unless(self, assumed: &'static str) -> Self {
        Self {
            assumed: Some(assumed),
            ..self
        }
    }

    /// The same, never left out.
    pub const fn always(self) -> Self {
        Self {
            assumed: None,
            ..self
        }
    }

    fn value<'a>(&self, cx: &Context<'a>, element: Element<'a>) -> Option<Cow<'a, str>> {
        let value = element.value(self.biml)?;
        Some(match self.form {
            Form::Text => value.into(),
            Form::Number => value.trim().into(),
            Form::Flag => if element.flag(self.biml) {
                "True"
            } else {
                "False"
            }
            .into(),
            Form::Coded(codes) => element.code(self.biml, codes)?.into(),
            Form::Variable => cx.variable(element, self.biml)?.qualified.into(),
            Form::Connection => cx.connection(element, self.biml)?.id.to_string().into(),
        })
    }
}

/// Writes the settings as attributes of the open element.
pub fn write<'a>(cx: &Context<'a>, element: Element<'a>, settings: &[Setting], xml: &mut Xml) {
    for setting in settings {
        let value = setting.value(cx, element);
        xml.attr_opt(
            setting.ssis,
            value.filter(|value| Some(&**value) != setting.assumed),
        );
    }
}
