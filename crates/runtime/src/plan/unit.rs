//! A template's plans. They hold Rhai values, so each thread builds and keeps its own.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use bscript_source::{Diagnostic, Origin, Site, Span};
use bscript_syntax::Language;
use rustc_hash::FxHashMap;

use super::bridge::Interpreter;
use super::{Plan, Routine, build, parse, with_room};
use crate::{Template, Templates};

pub struct Unit {
    pub template: Arc<Template>,
    pub language: Language,
    /// The length of its last output, as a guess at the next.
    pub last_length: Cell<usize>,
    pub(super) interpreter: Rc<Interpreter>,
    pub(super) sites: Arc<[Site]>,
    pub(super) body: Plan,
    pub(super) routines: Vec<Routine>,
    pub(super) has_fast_paths: bool,
    call_sites: RefCell<FxHashMap<Span, Arc<[Site]>>>,
}

/// By a template's address, which its unit keeps from being reused, and whether fast paths are on.
type Units = FxHashMap<(usize, bool), (Weak<()>, Rc<Unit>)>;

thread_local! {
    static UNITS: RefCell<Units> = RefCell::default();
}

pub fn unit(
    template: &Arc<Template>,
    templates: &Templates,
    has_fast_paths: bool,
) -> Result<Rc<Unit>, Vec<Diagnostic>> {
    let key = (Arc::as_ptr(template).addr(), has_fast_paths);
    if let Some(known) = UNITS.with_borrow(|units| units.get(&key).map(|(_, unit)| unit.clone())) {
        return Ok(known);
    }
    let built = with_room(|| {
        let tree = parse(&template.code).map_err(|fault| vec![fault])?;
        build::build(template, &tree, templates.library(), has_fast_paths)
    });
    let (body, routines) = built.map_err(|faults| template.script().with_includes(faults))?;
    let unit = Rc::new(Unit {
        template: template.clone(),
        language: template.language(),
        last_length: Cell::new(0),
        interpreter: Interpreter::of_this_thread(),
        sites: template.sites.clone(),
        body,
        routines,
        has_fast_paths,
        call_sites: RefCell::default(),
    });
    UNITS.with_borrow_mut(|units| {
        if units.len() == units.capacity() {
            units.retain(|_, (life, _)| life.strong_count() > 0);
        }
        units.insert(key, (templates.life(), unit.clone()));
    });
    Ok(unit)
}

impl Unit {
    /// A place in this template, with the includes that lead to it.
    pub fn origin(&self, span: Span) -> Origin {
        Origin {
            span,
            trace: self.template.includes(span).steps().collect(),
        }
    }

    /// A list of one site, for a call that prints.
    pub fn site_at(&self, span: Span) -> Arc<[Site]> {
        let site = || {
            Arc::from([Site {
                span,
                copied: false,
                includes: self.template.includes(span),
            }])
        };
        self.call_sites
            .borrow_mut()
            .entry(span)
            .or_insert_with(site)
            .clone()
    }
}
