//! The front end for Rhai: nuggets are copied, and text becomes calls that print it.

use bscript_source::{Generated, Span};
use bscript_syntax::SegmentKind;

use super::{FrontEnd, Part, Rejection, Script};
use crate::{Library, plan};

pub struct Rhai;

impl FrontEnd for Rhai {
    fn lower(&self, script: &Script, _: &Library) -> Result<Generated, Rejection> {
        let mut code = Generated::default();
        for (index, property) in script.properties.iter().enumerate() {
            code.mark(property.name.span);
            code.push(&format!(
                "let {} = __argument({index});",
                property.name.value
            ));
        }
        for file in &script.code_files {
            copy(
                &mut code,
                file.text(),
                Span::new(file.id(), 0..file.text().len()),
            );
            code.push(";");
        }
        // Text has no syntax: if the parser trips over it, the nugget before was left unfinished.
        let mut last_code = None;
        for (index, part) in script.parts.iter().enumerate() {
            match part.kind {
                SegmentKind::Text if parts_else_from_if(part, script.parts.get(index + 1)) => {}
                SegmentKind::Text => {
                    code.mark(last_code.unwrap_or(part.span));
                    code.push(&format!(";__text({index});"));
                }
                SegmentKind::Expression => {
                    code.mark(last_code.unwrap_or(part.span));
                    code.push(&format!(";__print({index},{{"));
                    last_code = Some(copy(&mut code, part.text(), part.span));
                    code.push("});");
                }
                SegmentKind::Statement | SegmentKind::Members => {
                    last_code = Some(copy(&mut code, part.text(), part.span))
                }
                SegmentKind::Comment | SegmentKind::Directive(_) => {}
            }
        }
        match plan::parse(&code) {
            Ok(_) => Ok(code),
            Err(fault) => Err(Rejection {
                parses: false,
                diagnostics: vec![fault],
            }),
        }
    }
}

/// Copies the user's code, and gives the place of its end.
fn copy(code: &mut Generated, text: &str, span: Span) -> Span {
    let end = span.slice(text.trim_end().len()..text.trim_end().len());
    code.copy(text, span);
    code.mark(end);
    // Only a line comment needs the line ended, and lines are limited.
    code.push(
        if text
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.contains("//"))
        {
            "\n"
        } else {
            " "
        },
    );
    end
}

/// Whether this is only the indentation between `<# } #>` and `<# else { #>`.
fn parts_else_from_if(text: &Part, next: Option<&Part>) -> bool {
    let starts_with_else = |next: &Part| {
        let word = next
            .text()
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next();
        matches!(next.kind, SegmentKind::Statement | SegmentKind::Members)
            && matches!(word, Some("else" | "catch"))
    };
    text.text().trim().is_empty() && next.is_some_and(starts_with_else)
}
