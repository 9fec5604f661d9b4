//! Pastes includes and global files into one script, and reads its directives.

use std::path::Path;
use std::sync::Arc;

use bscript_source::{Code, Diagnostic, Fault, FileId, Origin, Span, StepKind, Trace, limits};
use bscript_syntax::{Directive, GlobalLocation, Property, SegmentKind, Spanned};

use super::{Parsed, Part, Script, Templates};

pub fn assemble(templates: &Templates, file: &Arc<Parsed>, is_called: bool) -> Script {
    let mut assembly = Assembly {
        templates,
        folder: folder_of(file),
        script: Script::default(),
        open: Vec::new(),
        bytes: 0,
        includes: 0,
        is_stopped: false,
        language_rank: usize::MAX,
        tier_rank: usize::MAX,
    };
    let globals = templates.globals_for(file, is_called);
    let paste_globals = |assembly: &mut Assembly, location| {
        for global in globals
            .iter()
            .filter(|global| global.rule.location == location)
        {
            assembly.paste(
                &global.file,
                &Trace::default().then(StepKind::Include, global.span),
                limits::INCLUDE_DEPTH,
            );
        }
    };
    paste_globals(&mut assembly, GlobalLocation::Top);
    assembly.paste(file, &Trace::default(), 0);
    paste_globals(&mut assembly, GlobalLocation::Bottom);
    assembly.script.pasted.remove(&file.file.id());
    assembly.script
}

fn folder_of(file: &Parsed) -> &Path {
    file.file.path().parent().unwrap_or(Path::new(""))
}

struct Assembly<'a> {
    templates: &'a Templates,
    /// The folder of the outermost file.
    folder: &'a Path,
    script: Script,
    /// The files being pasted now, the outermost first.
    open: Vec<FileId>,
    bytes: usize,
    includes: usize,
    /// A limit was passed, so nothing more is included.
    is_stopped: bool,
    /// How far from the outermost file the language and the tier were declared. The nearest wins.
    language_rank: usize,
    tier_rank: usize,
}

impl Assembly<'_> {
    fn paste(&mut self, parsed: &Arc<Parsed>, includes: &Trace, rank: usize) {
        let id = parsed.file.id();
        if self
            .script
            .pasted
            .insert(id, self.script.pasted.get(&id).unwrap_or(includes).clone())
            .is_none()
        {
            let traced = |found: &Diagnostic| Diagnostic {
                trace: includes.steps().collect(),
                ..found.clone()
            };
            self.script
                .diagnostics
                .extend(parsed.diagnostics.iter().map(traced));
        }
        self.bytes += parsed.file.text().len();
        self.open.push(id);
        for segment in &parsed.segments {
            let (kind, span) = (segment.kind.clone(), segment.span);
            self.script.parts.push(Part {
                kind,
                span,
                file: parsed.file.clone(),
                includes: includes.clone(),
            });
            if let SegmentKind::Directive(directive) = &segment.kind
                && let Err((fault, span)) = self.obey(directive, parsed, includes, rank)
            {
                self.script.diagnostics.push(fault.at(Origin {
                    span,
                    trace: includes.steps().collect(),
                }));
            }
        }
        self.open.pop();
    }

    fn obey(
        &mut self,
        directive: &Directive,
        holder: &Parsed,
        includes: &Trace,
        rank: usize,
    ) -> Result<(), (Fault, Span)> {
        match directive {
            Directive::Template(template) => {
                if template.language.is_some() && rank < self.language_rank {
                    (self.script.language, self.language_rank) = (template.language.clone(), rank);
                }
                if let Some(tier) = template.tier.as_ref().filter(|_| rank < self.tier_rank) {
                    (self.script.tier, self.tier_rank) = (Some(tier.value), rank);
                }
            }
            Directive::Property(property) => self.declare(property)?,
            Directive::Include { file } => self
                .include(file, holder, includes, rank)
                .map_err(|fault| (fault, file.span))?,
            Directive::Code { file } => {
                let found = self
                    .templates
                    .find_code(folder_of(holder), self.folder, &file.value);
                let code = found.map_err(|fault| (fault, file.span))?;
                if self
                    .script
                    .code_files
                    .iter()
                    .all(|known| known.id() != code.id())
                {
                    self.script
                        .pasted
                        .insert(code.id(), includes.then(StepKind::Include, file.span));
                    self.script.code_files.push(code);
                }
            }
            Directive::Output {
                extension: Some(extension),
            } => {
                self.script.is_text = !matches!(extension.value.as_str(), "biml" | "xml");
            }
            Directive::Unsupported { name } => {
                let message = format!("bscript does not support the `{}` directive", name.value);
                return Err((Fault::new(Code::Unsupported, message), name.span));
            }
            Directive::Output { .. }
            | Directive::Import { .. }
            | Directive::Global(_)
            | Directive::Assembly { .. } => {}
        }
        Ok(())
    }

    fn declare(&mut self, property: &Property) -> Result<(), (Fault, Span)> {
        let name = &property.name;
        match self
            .script
            .properties
            .iter()
            .find(|known| known.name.value == name.value)
        {
            None => self.script.properties.push(property.clone()),
            // The same file, included again.
            Some(known) if known.name.span == name.span => {}
            Some(_) => {
                let message = format!("the property `{}` is declared twice", name.value);
                return Err((Fault::new(Code::BadDirective, message), name.span));
            }
        }
        Ok(())
    }

    fn include(
        &mut self,
        file: &Spanned<String>,
        holder: &Parsed,
        includes: &Trace,
        rank: usize,
    ) -> Result<(), Fault> {
        if self.is_stopped {
            return Ok(());
        }
        let included = self
            .templates
            .find(folder_of(holder), self.folder, &file.value)?;
        if self.open.contains(&included.file.id()) {
            return Err(Fault::new(
                Code::IncludeCycle,
                format!("`{}` includes itself", included.file.path().display()),
            ));
        }
        self.includes += 1;
        let passed = [
            (
                self.open.len(),
                "includes within includes",
                limits::INCLUDE_DEPTH,
            ),
            (self.includes, "includes in one template", limits::INCLUDES),
            (
                self.bytes + included.file.text().len(),
                "bytes in a template and its includes",
                limits::TEMPLATE_BYTES,
            ),
        ];
        if let Some((_, what, limit)) = passed.into_iter().find(|(count, _, limit)| count > limit) {
            self.is_stopped = true;
            return Err(limits::exceeded(what, limit));
        }
        self.paste(
            &included,
            &includes.then(StepKind::Include, file.span),
            rank + 1,
        );
        Ok(())
    }
}
