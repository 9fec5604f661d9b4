//! One run of one template, and calls from one template to another.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use bscript_source::{Fault, FileId, Site, Span, StepKind, Trace, limits};
use bscript_syntax::Language;
use rustc_hash::FxHashMap;

use crate::error::Stop;
use crate::markup::Piece;
use crate::output::Output;
use crate::plan::{self, Unit};
use crate::{Call, Error, Map, Markup, Rendered, Result, Session, Template, Text, Value, ValueExt};

/// What a caller gives for a template's properties.
pub enum Arguments {
    /// By name.
    Named(Map),
    /// By position: the required properties, then the optional ones.
    Positional(Vec<Value>),
}

/// The templates called so far, by the calling file and its language, then by the path as written.
pub(crate) type Callees = FxHashMap<(FileId, Language), FxHashMap<Box<str>, Rc<Unit>>>;

pub(crate) struct Rendering {
    pub session: Rc<Session>,
    pub unit: Rc<Unit>,
    /// The calls that led here.
    pub calls: Trace,
    /// A value for each property.
    pub arguments: Vec<Value>,
    /// The top-level constants, which functions reach as `global::NAME`.
    pub constants: RefCell<FxHashMap<Text, Value>>,
    pub output: RefCell<Output>,
    custom_output: OnceCell<Value>,
    depth: usize,
}

impl Rendering {
    pub fn custom_output(&self) -> Value {
        self.custom_output
            .get_or_init(|| Value::from(Map::new()).into_shared())
            .clone()
    }

    /// Prints for a call such as `write`, which is not one of the template's own sites.
    pub fn write(&self, unit: &Unit, span: Span, value: &Value) -> Result<()> {
        self.print(&unit.site_at(span), 0, unit.language, value)
    }

    pub fn print(
        &self,
        sites: &Arc<[Site]>,
        site: u32,
        language: Language,
        value: &Value,
    ) -> Result<()> {
        if let Ok(text) = value.as_immutable_string_ref() {
            self.print_text(sites, site, language, &text)
        } else if let Ok(number) = value.as_int() {
            self.print_text(sites, site, language, itoa::Buffer::new().format(number))
        } else if let Some(markup) = value.downcast::<Markup>() {
            self.output
                .borrow_mut()
                .markup(&markup, language, sites, site)
                .map_err(|fault| Error::from(*fault))
        } else {
            self.print_text(sites, site, language, &value.to_text()?)
        }
    }

    #[inline]
    pub fn print_text(
        &self,
        sites: &Arc<[Site]>,
        site: u32,
        language: Language,
        text: &str,
    ) -> Result<()> {
        let mut output = self.output.borrow_mut();
        output
            .begin(sites, site)
            .and_then(|()| output.value(text, language))
            .map_err(|fault| Error::from(*fault))
    }
}

pub(crate) fn render_top(
    session: &Rc<Session>,
    template: &Arc<Template>,
    arguments: Arguments,
) -> Result<Rendered> {
    let unit = unit_of(session, template)?;
    let arguments = template.bind(arguments).map_err(|(fault, property)| {
        let span = property.unwrap_or(template.start());
        Error::from(fault).placed(|| unit.origin(span))
    })?;
    run(session, unit, arguments, Trace::default(), 0)
}

pub(crate) fn render_file(call: &mut Call, written: &str, arguments: Arguments) -> Result<Markup> {
    let session = call.session();
    let caller = (call.span.file, call.language());
    let known = session
        .callees
        .borrow()
        .get(&caller)
        .and_then(|callees| callees.get(written).cloned());
    let unit = match known {
        Some(unit) => unit,
        None => {
            let file = session.templates().find(
                &call.folder(),
                call.template_path().parent().unwrap_or(Path::new("")),
                written,
            )?;
            let unit = compile_callee(call, &file)?;
            session
                .callees
                .borrow_mut()
                .entry(caller)
                .or_default()
                .insert(written.into(), unit.clone());
            unit
        }
    };
    render_callee(call, unit, arguments)
}

pub(crate) fn render_text(call: &mut Call, text: &str, arguments: Arguments) -> Result<Markup> {
    let file = call
        .session()
        .templates()
        .parse_text(&call.folder().join("(template text)"), text)?;
    let unit = compile_callee(call, &file)?;
    render_callee(call, unit, arguments)
}

fn compile_callee(call: &Call, file: &Arc<crate::Parsed>) -> Result<Rc<Unit>> {
    let compiled = call
        .session()
        .templates()
        .compile(file, Some(call.language()));
    let unit = compiled
        .map_err(|faults| Stop::Rejected(faults).into())
        .and_then(|template| unit_of(call.session(), &template));
    unit.map_err(|error| error.through(call.unit.origin(call.span)))
}

fn unit_of(session: &Session, template: &Arc<Template>) -> Result<Rc<Unit>> {
    template
        .warnings()
        .iter()
        .for_each(|warning| session.report(warning.clone()));
    plan::unit(template, session.templates(), session.settings().fast_paths)
        .map_err(|faults| Stop::Rejected(faults).into())
}

fn render_callee(call: &mut Call, unit: Rc<Unit>, arguments: Arguments) -> Result<Markup> {
    let caller = call.rendering;
    if caller.depth >= limits::RENDER_DEPTH {
        let fault: Fault = limits::exceeded("templates call one another", limits::RENDER_DEPTH);
        return Err(fault
            .hint("a template that renders itself needs a case in which it stops")
            .into());
    }
    let arguments = unit.template.bind(arguments).map_err(|(fault, _)| fault)?;
    let place = call.unit.origin(call.span);
    let includes = place
        .trace
        .iter()
        .rev()
        .fold(caller.calls.clone(), |calls, step| {
            calls.then(step.kind, step.span)
        });
    let calls = includes.then(StepKind::Call, call.span);
    let rendered = run(&caller.session, unit, arguments, calls, caller.depth + 1)
        .map_err(|error| error.through(place))?;
    Ok(Markup::of(Piece::Rendered(Rc::new(rendered))))
}

fn run(
    session: &Rc<Session>,
    unit: Rc<Unit>,
    arguments: Vec<Value>,
    calls: Trace,
    depth: usize,
) -> Result<Rendered> {
    let mapped_calls = session.settings().maps_output.then(|| calls.clone());
    let rendering = Rc::new(Rendering {
        session: session.clone(),
        output: RefCell::new(Output::new(
            unit.template.is_text(),
            unit.last_length.get(),
            mapped_calls,
        )),
        unit,
        calls,
        arguments,
        constants: RefCell::default(),
        custom_output: OnceCell::new(),
        depth,
    });
    plan::run(&rendering)?;
    let output = rendering
        .custom_output
        .get()
        .map(Value::flatten_clone)
        .unwrap_or_default();
    let mut rendered = rendering.output.borrow_mut().finish(output);
    rendering.unit.last_length.set(rendered.text.len());
    // The guess at the length may have been far too high, and a calling template may keep many texts.
    if depth > 0 {
        rendered.text.shrink_to(2 * rendered.text.len());
    }
    Ok(rendered)
}
