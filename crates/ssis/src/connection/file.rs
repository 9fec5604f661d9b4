//! Connections to a file or folder.

use bscript_model::Word;

use super::{Connection, Manager, Properties, text};
use crate::context::Context;
use crate::setting::{self, Setting, coded};
use crate::xml::Xml;

pub const MANAGER: Manager = Manager {
    elements: &[Word::FileConnection],
    creation_name: |element| {
        if element.flag(Word::HasMultipleFiles) {
            "MULTIFILE"
        } else {
            "FILE"
        }
        .into()
    },
    write,
};

const SETTINGS: &[Setting] = &[coded(
    Word::FileUsageType,
    "DTS:FileUsageType",
    &[
        ("ExistingFile", "0"),
        ("CreateFile", "1"),
        ("ExistingFolder", "2"),
        ("CreateFolder", "3"),
    ],
)];

fn write<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let element = connection.element;
    let path = connection
        .path
        .as_deref()
        .unwrap_or_else(|| element.text(Word::FilePath));
    // A path is written as it is given, and SSIS starts a relative one at its working folder.
    element.ignore(Word::RelativePath);
    setting::write(cx, element, SETTINGS, xml.open("DTS:ConnectionManager"));
    xml.attr("DTS:ConnectionString", path).close();
    vec![("ConnectionString", text(path))]
}
