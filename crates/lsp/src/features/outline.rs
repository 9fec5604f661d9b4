//! The outline of a file, and the parts of it that fold.

use bscript::syntax::SegmentKind;
use gen_lsp_types::{DocumentSymbol, FoldingRange, FoldingRangeKind, SymbolKind};

use super::declarations::declarations;
use crate::document::Document;
use crate::document::markup::Element;
use crate::lines::Range;

/// Clients limit the nesting of the JSON that they read.
const DEEPEST: usize = 40;

/// Properties, functions, the sections under `Biml`, and every element with a name.
pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let declared = declarations(document)
        .into_iter()
        .filter(|found| found.kind != SymbolKind::Variable);
    let mut flat: Vec<_> = declared
        .map(|found| symbol(document, found.kind, &found.name, &found.name))
        .collect();
    let elements = document.structure().markup.elements.iter();
    flat.extend(elements.filter_map(|element| element_symbol(document, element)));
    flat.sort_by_key(|symbol| symbol.range.start);

    let mut roots = Vec::new();
    for symbol in flat {
        let mut siblings: &mut Vec<DocumentSymbol> = &mut roots;
        for _ in 0..DEEPEST {
            let Some(last) = siblings.len().checked_sub(1) else {
                break;
            };
            if siblings[last].range.end < symbol.range.end {
                break;
            }
            siblings = siblings[last].children.get_or_insert_default();
        }
        siblings.push(symbol);
    }
    roots
}

fn element_symbol(document: &Document, element: &Element) -> Option<DocumentSymbol> {
    let element_name = document.slice(&element.tag.name);
    let name = document.attribute(&element.tag, "Name");
    let Some(name) = name.filter(|name| !document.slice(name).trim().is_empty()) else {
        let is_section = !element_name.is_empty() && document.path_to(element.parent) == ["Biml"];
        return is_section.then(|| {
            symbol(
                document,
                SymbolKind::Namespace,
                &element.range(),
                &element.tag.name,
            )
        });
    };
    let kind = match element_name {
        "Package" => SymbolKind::Package,
        "Table" | "FlatFileFormat" => SymbolKind::Struct,
        "Column" => SymbolKind::Field,
        "Variable" | "Parameter" => SymbolKind::Variable,
        _ => SymbolKind::Object,
    };
    let detail = Some(element_name.to_owned());
    Some(DocumentSymbol {
        detail,
        ..symbol(document, kind, &element.range(), &name)
    })
}

fn symbol(document: &Document, kind: SymbolKind, whole: &Range, name: &Range) -> DocumentSymbol {
    let (range, selection) = (document.lines.range(whole), document.lines.range(name));
    DocumentSymbol::new(
        document.slice(name).to_owned(),
        None,
        kind,
        None,
        None,
        range,
        selection,
        None,
    )
}

/// Elements, comments, long nuggets, and blocks of code, which may span nuggets.
pub fn folds(document: &Document) -> Vec<FoldingRange> {
    let structure = document.structure();
    let elements = structure
        .markup
        .elements
        .iter()
        .filter(|element| element.content.is_some());
    let mut ranges: Vec<_> = elements.map(|element| (element.range(), None)).collect();
    let mut braces = Vec::new();
    for token in &structure.tokens {
        match document.slice(&token.range) {
            "{" => braces.push(token.range.start),
            "}" => ranges.extend(braces.pop().map(|start| (start..token.range.end, None))),
            _ => {}
        }
    }
    let comment = || Some(FoldingRangeKind::Comment);
    ranges.extend(
        structure
            .markup
            .comments
            .iter()
            .map(|range| (range.clone(), comment())),
    );
    ranges.extend(
        structure
            .segments
            .iter()
            .filter_map(|segment| match segment.kind {
                SegmentKind::Text => None,
                SegmentKind::Comment => Some((segment.span.range(), comment())),
                _ => Some((segment.span.range(), None)),
            }),
    );
    let mut folds: Vec<_> = ranges
        .into_iter()
        .filter_map(|(range, kind)| {
            // The last line stays in view, since it shows what was closed.
            let [first, last] =
                [range.start, range.end].map(|at| document.lines.line_of(at) as u32);
            (last > first + 1).then(|| FoldingRange {
                start_line: first,
                end_line: last - 1,
                kind,
                ..FoldingRange::default()
            })
        })
        .collect();
    folds.sort_by_key(|fold| fold.start_line);
    folds
}
