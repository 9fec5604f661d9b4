//! The answers to an editor's questions about one file. None of them runs a script.

pub mod completion;
mod declarations;
pub mod fixes;
pub mod highlight;
pub mod hover;
mod names;
pub mod outline;

use bscript::Language;
use bscript::syntax::Directive;
use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

use crate::Result;
use crate::checking::Runs;
use crate::document::{Document, Role};
use crate::workspace::Workspace;

/// A file, and what is known around it.
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub runs: Runs,
    pub takes_snippets: bool,
}

impl Context<'_> {
    /// The place that a request names.
    pub fn offset(&self, params: &Value) -> Result<usize> {
        Ok(self
            .document
            .lines
            .offset(serde_json::from_value(params["position"].clone())?))
    }

    /// Half-typed code parses in neither language, so a word that only one of them has decides
    /// before the last run does.
    pub fn language(&self) -> Language {
        let document = self.document;
        if let Role::Code(language) = document.role() {
            return language;
        }
        let declared = document.directives().find_map(|directive| match directive {
            Directive::Template(template) => Some(template.language.as_ref()?.value),
            _ => None,
        });
        let telling = || {
            document.structure().tokens.iter().find_map(|token| {
                match document.slice(&token.range) {
                    "let" | "fn" | "root" | "render" => Some(Language::Rhai),
                    "var" | "foreach" | "from" | "RootNode" | "CallBimlScript" => {
                        Some(Language::CSharp)
                    }
                    // C# has `foreach` or `from` before it.
                    "in" => Some(Language::Rhai),
                    _ => None,
                }
            })
        };
        declared
            .or_else(telling)
            .unwrap_or_else(|| self.runs.language_of(&document.path))
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}
