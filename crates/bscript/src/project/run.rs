//! Compiles the inputs, and runs each into the model.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use bscript_model::{Document, Word};
use bscript_runtime::nodes::World;
use bscript_runtime::{Arguments, Map, Rendered, Session, Template};
use bscript_source::{Code, Diagnostic, Fault, Severity};

use super::inputs::Input;
use super::order::{Reads, running_order};
use super::{Expansion, Project, Stage};

pub struct Run<'a> {
    project: &'a Project,
    stage: Stage,
    session: Rc<Session>,
    world: Rc<World>,
    reads: Reads<'a>,
    /// The lists that lack what a failed file would have added.
    spoiled: HashSet<Word>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Run<'a> {
    pub fn new(
        project: &'a Project,
        stage: Stage,
        session: Rc<Session>,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Run<'a> {
        Run {
            project,
            stage,
            world: session.shared(),
            session,
            reads: Reads::default(),
            spoiled: HashSet::new(),
            diagnostics,
        }
    }

    /// Gives what came of each input, in the order given.
    pub fn all(mut self, inputs: &'a [Input]) -> Vec<Expansion> {
        let templates: Vec<_> = inputs.iter().map(|input| self.compile(input)).collect();
        let mut expansions: Vec<_> = inputs
            .iter()
            .zip(&templates)
            .map(|(input, template)| Expansion::unrun(input, template.as_deref()))
            .collect();
        if templates.iter().all(Option::is_some) {
            self.check_settings(templates.iter().flatten());
        }
        // No script gets to change a file or a database in a run that has already failed.
        if !self.project.keeps_going && self.diagnostics.iter().any(Diagnostic::is_error) {
            return expansions;
        }
        let order = running_order(inputs);
        let last_reader = order
            .iter()
            .rposition(|&position| inputs[position].survey.may_see_model);
        for (turn, &position) in order.iter().enumerate() {
            let (input, expansion, started) =
                (&inputs[position], &mut expansions[position], Instant::now());
            let is_fed = input
                .survey
                .reads
                .iter()
                .all(|list| !self.spoiled.contains(list));
            let rendered = templates[position]
                .as_ref()
                .filter(|_| is_fed)
                .and_then(|template| self.render(template));
            let reads = self.world.take_reads();
            let is_needed = self.stage != Stage::Raw || last_reader.is_some_and(|last| last > turn);
            expansion.has_run = rendered.is_some_and(|rendered| {
                self.take_in(input, position, rendered, is_needed, expansion)
            });
            expansion.time = started.elapsed();
            self.reads.extend(input, reads);
            if !expansion.has_run {
                self.spoiled.extend(&input.survey.adds);
            }
        }
        expansions
    }

    fn compile(&mut self, input: &Input) -> Option<Arc<Template>> {
        self.session
            .templates()
            .compile(&input.file, None)
            .map_err(|faults| self.diagnostics.extend(faults))
            .ok()
    }

    /// A `--set` that no template takes is a mistake.
    fn check_settings<'t>(&mut self, templates: impl Iterator<Item = &'t Arc<Template>> + Clone) {
        let Project {
            config, properties, ..
        } = self.project;
        for name in config
            .set
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !config.spare_properties.contains(name))
            .chain(properties.iter().map(|(name, _)| name))
        {
            if templates
                .clone()
                .all(|template| template.property(name).is_none())
            {
                let declared = templates
                    .clone()
                    .flat_map(|template| &template.script().properties)
                    .map(|property| &property.name.value);
                let fault = Fault::new(
                    Code::BadProperty,
                    format!("`{name}` is set, but no input declares such a property"),
                );
                self.diagnostics.push(fault.suggest(name, declared).into());
            }
        }
    }

    fn render(&mut self, template: &Arc<Template>) -> Option<Rendered> {
        let mut properties = Map::new();
        for (name, text) in &self.project.config.set {
            if let Some(property) = template.property(name) {
                let value = Template::parse_property(property, text)
                    .map_err(|fault| self.diagnostics.push(fault.at(property.name.span)));
                properties.insert(property.name.value.as_str().into(), value.ok()?);
            }
        }
        for (name, data) in &self.project.properties {
            properties.extend(
                template
                    .property(name)
                    .map(|property| (property.name.value.as_str().into(), data.to_value())),
            );
        }
        let rendered = self.session.render(template, Arguments::Named(properties));
        self.diagnostics.extend(self.session.take_diagnostics());
        let is_safe = |rendered: &Rendered| {
            self.session
                .host()
                .check_output(&rendered.text)
                .map_err(|fault| self.diagnostics.push(fault.at(template.start())))
                .is_ok()
        };
        rendered.filter(is_safe)
    }

    /// Reads the output into the model, if it is XML and `is_needed`. Says whether that went well.
    fn take_in(
        &mut self,
        input: &Input,
        position: usize,
        rendered: Rendered,
        is_needed: bool,
        expansion: &mut Expansion,
    ) -> bool {
        let Rendered { text, map, .. } = rendered;
        if expansion.is_standalone || !is_needed {
            expansion.text = Some(text);
            return true;
        }
        if self.stage == Stage::Raw || self.project.keeps_going {
            expansion.text = Some(text.clone());
        }
        let document = self.world.model_mut().read(text, map, position);
        match document {
            Ok(Document::Biml(lists)) => self.diagnostics.extend(self.reads.missed(input, &lists)),
            Ok(Document::OtherXml(text)) => {
                (expansion.text, expansion.is_standalone) = (Some(text), self.stage != Stage::Raw)
            }
            Ok(Document::Empty) => {}
            Err(flaw) if self.stage == Stage::Raw => {
                self.diagnostics.push(
                    flaw.severity(Severity::Warning)
                        .hint("later files cannot see what this one defines"),
                );
            }
            Err(flaw) => {
                self.diagnostics.push(*flaw);
                return false;
            }
        }
        true
    }
}
