//! What a library function can reach while a script calls it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use bscript_metadata::Host;
use bscript_source::{Diagnostic, Fault, Origin, Severity, Span};
use bscript_syntax::Language;

use crate::plan::{self, Closure, Unit};
use crate::rendering::{self, Rendering};
use crate::{
    Arguments, Array, Cursor, Function, Library, Markup, Name, Object, Result, Session, Value,
    ValueExt,
};

/// One call from a script into the library.
pub struct Call<'a> {
    pub(crate) rendering: &'a Rc<Rendering>,
    /// The template whose code makes the call. A closure may run while another one is rendered.
    pub(crate) unit: &'a Rc<Unit>,
    pub(crate) span: Span,
    pub(crate) literal: Option<&'a Name>,
}

/// The run, and the place in it.
impl<'a> Call<'a> {
    /// The run that this call is part of: its clock, its settings and its shared state.
    pub fn session(&self) -> &'a Session {
        &self.rendering.session
    }

    /// The files, databases and environment that were granted.
    pub fn host(&self) -> &'a Host {
        self.session().host()
    }

    /// The functions that scripts can call.
    pub fn library(&self) -> &'a Library {
        self.session().templates().library()
    }

    /// The language of the calling code.
    pub fn language(&self) -> Language {
        self.unit.template.language()
    }

    /// The place of the call, and the calls that led to it.
    pub fn origin(&self) -> Origin {
        let mut origin = self.unit.origin(self.span);
        origin.trace.extend(self.rendering.calls.steps());
        origin
    }

    /// The path of the template being rendered.
    pub fn template_path(&self) -> &'a Path {
        self.rendering.unit.template.path()
    }

    /// A number that stands for that template, as compiled, throughout the run.
    pub fn template_key(&self) -> usize {
        std::sync::Arc::as_ptr(&self.rendering.unit.template).addr()
    }

    /// Where relative paths start: the folder of the file that holds the call.
    pub fn folder(&self) -> PathBuf {
        let file = self.session().templates().sources().get(self.span.file);
        file.path().parent().map(Path::to_owned).unwrap_or_default()
    }

    /// The path that `written` means here.
    pub fn resolve(&self, written: &str) -> PathBuf {
        self.host().files().resolve(&self.folder(), written)
    }

    /// If the script wrote the second argument as a string literal, that string as a [`Name`]
    /// that lives as long as the call site, and so can remember a lookup.
    pub fn literal_name(&self) -> Option<&'a Name> {
        self.literal
    }

    /// Adds a diagnostic at this line, and goes on.
    pub fn report(&mut self, severity: Severity, fault: Fault) {
        self.report_diagnostic(fault.at(self.origin()).severity(severity));
    }

    /// Adds a diagnostic that has its own place, and goes on.
    pub fn report_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.session().report(diagnostic);
    }

    /// Fails if the run is out of time or was cancelled. Call it in loops that a script sizes.
    #[inline]
    pub fn tick(&self) -> Result<()> {
        self.session().budget.tick()
    }

    /// Like [`tick`](Self::tick), after work on `size` bytes or items. Large work is checked at once.
    #[inline]
    pub fn spend(&self, size: usize) -> Result<()> {
        const LARGE: usize = 1 << 20;
        match size {
            ..LARGE => Ok(()),
            _ => self.session().budget.check(),
        }
    }

    /// Runs `wait`, which waits for a server, without charging its time to the script.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.session().budget.waiting(wait)
    }
}

/// Output.
impl Call<'_> {
    /// Prints a value as `<#= #>` would.
    pub fn write(&mut self, value: &Value) -> Result<()> {
        self.rendering.write(self.unit, self.span, value)
    }

    /// All that the template has printed so far.
    pub fn written(&self) -> String {
        self.rendering.output.borrow().text().to_owned()
    }

    /// Forgets what the template has printed.
    pub fn clear_output(&mut self) {
        self.rendering.output.borrow_mut().clear();
    }

    /// The template's `output`: a shared [`Map`](crate::Map). Change it through `as_map_mut`.
    pub fn output(&self) -> Value {
        self.rendering.custom_output()
    }

    /// Renders the template at `path`, as the script wrote it.
    pub fn render(&mut self, path: &str, arguments: Arguments) -> Result<Markup> {
        rendering::render_file(self, path, arguments)
    }

    /// Renders template text that the script made.
    pub fn render_text(&mut self, text: &str, arguments: Arguments) -> Result<Markup> {
        rendering::render_text(self, text, arguments)
    }
}

/// Doing what a script could do.
impl Call<'_> {
    /// Calls a closure.
    pub fn invoke(&mut self, closure: &Value, arguments: &[Value]) -> Result {
        closure
            .downcast::<Closure>()
            .ok_or_else(|| closure.mismatch("a function"))?
            .call(self, arguments)
    }

    /// Calls a closure that says whether `item` passes.
    #[inline]
    pub fn test(&mut self, closure: &Value, item: &Value) -> Result<bool> {
        self.tick()?;
        match closure
            .downcast::<Closure>()
            .and_then(|closure| closure.peek_test(self, item))
        {
            Some(verdict) => Ok(verdict),
            None => self
                .invoke(closure, std::slice::from_ref(item))?
                .expect_bool(),
        }
    }

    /// How many arguments a closure takes; `None` for any other value.
    pub fn arity(&self, closure: &Value) -> Option<usize> {
        closure.downcast::<Closure>().map(|closure| closure.arity())
    }

    /// `value.name`.
    pub fn get(&mut self, value: &Value, name: &Name) -> Result {
        plan::get(self, value, name)
    }

    /// `value[key]`.
    pub fn index(&mut self, value: &Value, key: &Value) -> Result {
        plan::index(self, value, key)
    }

    /// The object's own method of this name.
    #[inline]
    pub fn method(&self, object: &dyn Object, name: &Name) -> Option<&'static Function> {
        plan::method_of(object, name)
    }

    /// Calls a method of the first argument, or else the library function of that name. `None` if
    /// there is neither.
    pub fn function(&mut self, name: &Name, arguments: &[Value]) -> Result<Option<Value>> {
        if let Some(method) = arguments
            .first()
            .and_then(|receiver| plan::method_of(&*receiver.object()?, name))
        {
            return method.call(self, arguments).map(Some);
        }
        self.library()
            .find(name.as_str())
            .map(|callee| callee.call(self, arguments))
            .transpose()
    }

    /// Starts the walk that `for` would make.
    pub fn iterate(&mut self, value: &Value) -> Result<Box<dyn Cursor>> {
        plan::iterate(self, value.clone())
    }

    /// All that `for` would walk.
    pub fn items(&mut self, value: &Value) -> Result<Array> {
        plan::items(self, value)
    }
}
