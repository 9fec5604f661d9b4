//! The names that a file declares, going by its tokens alone.

use gen_lsp_types::SymbolKind;

use crate::document::Document;
use crate::document::code::{CSHARP_KEYWORDS, Kind, RHAI_KEYWORDS};
use crate::lines::Range;

/// After one of these, a name is used, not declared.
const NOT_TYPES: &[&str] = &[
    "as", "case", "do", "else", "if", "in", "is", "new", "out", "ref", "return", "switch", "throw",
    "until", "while",
];

pub struct Declaration {
    pub name: Range,
    pub kind: SymbolKind,
    /// The index of the name's token, unless it is a property's.
    pub token: Option<usize>,
}

/// In both languages a declared name follows another word: `let a`, `fn a(`, `DataRow a in`.
pub fn declarations(document: &Document) -> Vec<Declaration> {
    let properties = document.properties().map(|property| Declaration {
        name: property.name.span.range(),
        kind: SymbolKind::Property,
        token: None,
    });
    let tokens = &document.structure().tokens;
    let in_code = tokens.windows(3).enumerate().filter_map(|(index, window)| {
        let [before, name, after] = window else {
            return None;
        };
        let [first, word, last] = [before, name, after].map(|token| document.slice(&token.range));
        let between = document.slice(&(before.range.end..name.range.start));
        let ends_a_type = match first {
            "(" => {
                index
                    .checked_sub(1)
                    .is_some_and(|before| document.slice(&tokens[before].range) == "for")
                    && last == ","
            }
            ">" | "]" => {
                !document.text()[..before.range.start].ends_with(' ') && matches!(last, "=" | "in")
            }
            _ => before.kind == Kind::Word && !NOT_TYPES.contains(&first),
        };
        let is_keyword =
            RHAI_KEYWORDS.contains(&word) || (first != "let" && CSHARP_KEYWORDS.contains(&word));
        let kind = match last {
            "(" => SymbolKind::Function,
            "=" | ";" | "," | ")" | "in" => SymbolKind::Variable,
            _ => return None,
        };
        let is_declared =
            name.kind == Kind::Word && ends_a_type && !is_keyword && between.trim().is_empty();
        is_declared.then(|| Declaration {
            name: name.range.clone(),
            kind,
            token: Some(index + 1),
        })
    });
    properties.chain(in_code).collect()
}
