//! One run of any number of templates, on one thread.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bscript_metadata::Host;
use bscript_source::{Diagnostic, limits};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use uuid::Uuid;

use crate::budget::Budget;
use crate::rendering::{self, Callees};
use crate::{Arguments, Rendered, Template, Templates};

/// How a run behaves.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How long one top-level template may compute.
    pub time_limit: Duration,
    /// Set it, from any thread, to stop the run.
    pub cancel: Arc<AtomicBool>,
    /// Seconds since 1970 at which the clock stands still; new GUIDs then derive from it.
    pub pinned_time: Option<i64>,
    /// The SQL Server version that packages are built for, as a year.
    pub target: u16,
    /// Whether to record where each piece of output came from.
    pub maps_output: bool,
    /// Off, Rhai itself runs all control flow. Tests compare the two.
    pub fast_paths: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            time_limit: Duration::from_secs(limits::SCRIPT_SECONDS as u64),
            cancel: Arc::default(),
            pinned_time: None,
            target: 2019,
            maps_output: true,
            fast_paths: true,
        }
    }
}

/// One run: what its templates share.
pub struct Session {
    templates: Arc<Templates>,
    host: Host,
    settings: Settings,
    shared: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    diagnostics: RefCell<IndexSet<Diagnostic>>,
    pub(crate) budget: Budget,
    guids: Cell<u64>,
    pub(crate) call_depth: Cell<usize>,
    pub(crate) callees: RefCell<Callees>,
    /// An empty string, kept for its memory.
    pub(crate) spare_text: Cell<String>,
}

impl Session {
    /// Starts a run.
    pub fn new(templates: Arc<Templates>, host: Host, settings: Settings) -> Rc<Session> {
        Rc::new(Session {
            templates,
            host,
            budget: Budget::new(&settings),
            settings,
            shared: RefCell::default(),
            diagnostics: RefCell::default(),
            guids: Cell::new(0),
            call_depth: Cell::new(0),
            callees: RefCell::default(),
            spare_text: Cell::default(),
        })
    }

    /// Renders a top-level template. `None` if it failed; the diagnostics say why.
    pub fn render(
        self: &Rc<Self>,
        template: &Arc<Template>,
        arguments: Arguments,
    ) -> Option<Rendered> {
        self.budget.renew();
        let rendered = rendering::render_top(self, template, arguments);
        rendered
            .map_err(|error| {
                self.diagnostics
                    .borrow_mut()
                    .extend(error.into_diagnostics())
            })
            .ok()
    }

    /// Hands over what has been reported so far, each thing once.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.take().into_iter().collect()
    }

    /// Where templates come from.
    pub fn templates(&self) -> &Arc<Templates> {
        &self.templates
    }

    /// What scripts may reach.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// How the run behaves.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The run's one `T`, made on first use: the model, or a cache.
    pub fn shared<T: Any + Default>(&self) -> Rc<T> {
        let found = self
            .shared
            .borrow()
            .get(&TypeId::of::<T>())
            .and_then(|state| state.clone().downcast().ok());
        found.unwrap_or_else(|| {
            let state = Rc::<T>::default();
            self.share(state.clone());
            state
        })
    }

    /// Sets the run's one `T`.
    pub fn share<T: Any>(&self, state: Rc<T>) {
        self.shared.borrow_mut().insert(TypeId::of::<T>(), state);
    }

    /// The time in the local zone, or the pinned time in UTC.
    pub fn now(&self) -> jiff::ZonedDateTime {
        match self
            .settings
            .pinned_time
            .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok())
        {
            Some(pinned) => pinned.to_zoned_datetime(jiff::tz::TimeZone::UTC),
            None => jiff::ZonedDateTime::now(),
        }
    }

    /// A random GUID, or under a pinned time the next of a fixed series.
    pub fn new_guid(&self) -> Uuid {
        let number = self.guids.replace(self.guids.get() + 1);
        match self.settings.pinned_time {
            Some(seconds) => Uuid::new_v5(
                &Uuid::NAMESPACE_OID,
                format!("{seconds}/{number}").as_bytes(),
            ),
            None => Uuid::new_v4(),
        }
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().insert(diagnostic);
    }
}
