//! A loop over the nodes that an XPath selects.

use bscript_model::Word;

use super::{Enumerator, Task, task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, text};
use crate::task::resource::Resource;
use crate::xml::Xml;

pub const TASK: Task = task(
    Word::ForEachNodeListLoop,
    &Enumerator {
        creation_name: "Microsoft.ForEachNodeListEnumerator",
        properties: &[
            ("SourceDocument", "SourceDocument"),
            ("OuterXPath", "OuterXPathString"),
            ("InnerXPath", "InnerXPathString"),
        ],
        data,
    },
);

const SETTINGS: &[Setting] = &[
    text(Word::EnumerationType, "EnumerationType"),
    text(Word::InnerElementType, "InnerElementType"),
];

/// Each role, with the attributes for its way and for its text.
const RESOURCES: [(Word, &str, &str); 3] = [
    (Word::Source, "SourceType", "SourceDocument"),
    (Word::OuterXPath, "OuterXPathSourceType", "OuterXPathString"),
    (Word::InnerXPath, "InnerXPathSourceType", "InnerXPathString"),
];

fn data<'a>(cx: &Context<'a>, element: Element<'a>, xml: &mut Xml) {
    setting::write(cx, element, SETTINGS, xml.open("FEENODELIST"));
    for (role, way, text) in RESOURCES {
        let resource = Resource::of(cx, element, role).unwrap_or(Resource::Direct(""));
        xml.attr(way, resource.source_type())
            .attr(text, resource.by_name());
    }
    xml.close();
}
