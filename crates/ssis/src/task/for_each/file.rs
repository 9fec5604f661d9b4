//! A loop over the files in a folder.

use bscript_model::Word;

use super::{Enumerator, Task, task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, coded, text};
use crate::xml::Xml;

pub const TASK: Task = task(
    Word::ForEachFileLoop,
    &Enumerator {
        creation_name: "Microsoft.ForEachFileEnumerator",
        properties: &[
            ("Folder", "Directory"),
            ("FileSpecification", "FileSpec"),
            ("RetrieveFileNameFormat", "FileNameRetrieval"),
            ("ProcessSubfolders", "Recurse"),
        ],
        data,
    },
);

const SETTINGS: &[Setting] = &[
    text(Word::Folder, "Folder").always(),
    text(Word::FileSpecification, "FileSpec").always(),
    coded(
        Word::RetrieveFileNameFormat,
        "FileNameRetrievalType",
        &[
            ("FullyQualified", "0"),
            ("NameAndExtension", "1"),
            ("NameOnly", "2"),
        ],
    )
    .always(),
];

fn data<'a>(cx: &Context<'a>, element: Element<'a>, xml: &mut Xml) {
    xml.open("ForEachFileEnumeratorProperties");
    for one in SETTINGS.chunks(1) {
        setting::write(cx, element, one, xml.open("FEFEProperty"));
        xml.close();
    }
    xml.open("FEFEProperty")
        .attr(
            "Recurse",
            if element.flag(Word::ProcessSubfolders) {
                -1
            } else {
                0
            },
        )
        .close()
        .close();
}
