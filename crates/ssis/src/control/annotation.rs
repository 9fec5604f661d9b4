//! Notes on the designer's surface. They are the only layout written; the designer arranges the rest.

use bscript_model::Word;

use super::Executable;
use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;

const GRAPH_NAMESPACE: &str = "clr-namespace:Microsoft.SqlServer.IntegrationServices.Designer.Model.Serialization;assembly=Microsoft.SqlServer.IntegrationServices.Graph";
const XAML_NAMESPACE: &str = "http://schemas.microsoft.com/winfx/2006/xaml";

/// The notes of one tab of the designer, each with the path of the container that it lies in.
pub type Surface<'a> = Vec<(Element<'a>, String)>;

/// Keeps the notes of a container or data flow for the end of the package.
pub fn collect<'a>(cx: &Context<'a>, this: Executable<'a, '_>) {
    let element = this.element;
    for note in element
        .items(Word::SsisAnnotations)
        .chain(element.child(Word::SsisAnnotation))
    {
        // A container is drawn on the tab of its event handler or package. No name holds a `]`.
        let tab = match this.ref_id.rfind(']') {
            _ if element.kind() == Word::Dataflow => ("TaskHost", this.ref_id),
            Some(end) => ("DtsEventHandler", &this.ref_id[..=end]),
            None => ("Package", "Package"),
        };
        let mut surfaces = cx.surfaces.borrow_mut();
        surfaces
            .entry((tab.0, tab.1.to_owned()))
            .or_default()
            .push((note, this.ref_id.to_owned()));
    }
}

pub fn write(cx: &Context, package: &mut Xml) {
    let surfaces = cx.surfaces.take();
    if surfaces.is_empty() {
        return;
    }
    let mut xml = Xml::fragment(0);
    xml.open("Objects").attr("Version", 8);
    for ((kind, path), notes) in surfaces {
        xml.open(kind)
            .attr("design-time-name", &path)
            .open("LayoutInfo")
            .open("GraphLayout");
        xml.attr("Capacity", notes.len())
            .attr("xmlns", GRAPH_NAMESPACE)
            .attr("xmlns:assembly", XAML_NAMESPACE);
        for (position, (note, parent)) in notes.into_iter().enumerate() {
            // No real package shows how a font is saved.
            for font in [Word::FontFamily, Word::FontSize, Word::FontStyle] {
                note.ignore(font);
            }
            let pair =
                |first, second| format!("{},{}", note.text(first).trim(), note.text(second).trim());
            let id = cx
                .id_of(note, "annotation", &format!("{path}.{position}"))
                .to_string();
            // XAML reads a value that starts with `{` as code, unless `{}` comes first.
            let text = note.content().trim();
            let escape = if text.starts_with('{') { "{}" } else { "" };
            xml.open("AnnotationLayout")
                .attr("Text", format!("{escape}{text}"))
                .attr("ParentId", parent)
                .attr("FontInfo", "{assembly:Null}")
                .attr("Size", pair(Word::Width, Word::Height))
                .attr("Id", id.trim_matches(['{', '}']).to_ascii_lowercase())
                .attr("TopLeft", pair(Word::X, Word::Y))
                .close();
        }
        xml.close().close().close();
    }
    xml.close();
    let document = format!("<?xml version=\"1.0\"?>\n{}", xml.finish().trim());
    package
        .open("DTS:DesignTimeProperties")
        .cdata(&document)
        .close();
}
