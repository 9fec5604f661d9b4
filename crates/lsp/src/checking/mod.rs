//! The thread that runs projects.

mod publish;
mod run;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use bscript::model::Model;
use bscript::{Language, Sources};
use gen_lsp_types::{PublishDiagnosticsNotification, PublishDiagnosticsParams};
use lsp_server::{Notification, RequestId};

use crate::Result;
use crate::client::Client;
use crate::workspace::{Project, Workspace};
use publish::Published;
pub use run::Run;
pub use settings::Settings;

/// What is remembered of a project.
#[derive(Clone, Default)]
pub struct Runs {
    pub latest: Option<Arc<Run>>,
    /// While a file is half typed it defines nothing, so its names come from this older run.
    fullest: Option<Arc<Run>>,
}

impl Runs {
    pub fn models(&self) -> impl Iterator<Item = (&Model, &Sources)> {
        self.all()
            .map(|run| (&run.outcome.model, &run.outcome.sources))
    }

    /// The language in which a file last compiled, or else the project's usual one.
    pub fn language_of(&self, path: &Path) -> Language {
        let mut compiled = self.all().flat_map(|run| &run.outcome.languages);
        let own = compiled
            .find(|(file, _)| file == path)
            .map(|(_, language)| *language);
        own.or_else(|| self.latest.as_ref()?.language)
            .unwrap_or(Language::CSharp)
    }

    fn all(&self) -> impl Iterator<Item = &Arc<Run>> {
        self.latest.iter().chain(&self.fullest)
    }

    fn then(&self, run: Run) -> Self {
        let before = self.fullest.clone().or(self.latest.clone());
        let fullest =
            before.filter(|before| !run.is_whole() && before.inputs_run() > run.inputs_run());
        Self {
            latest: Some(Arc::new(run)),
            fullest,
        }
    }
}

enum Job {
    /// Check these files, or else the same as before.
    Check(Option<Workspace>, Arc<AtomicBool>),
    /// Answer this request with what a file expands to, after the checks asked for so far.
    Expand(RequestId, PathBuf),
}

#[derive(Clone)]
pub struct Checker {
    jobs: Sender<Job>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    runs: BTreeMap<Project, Runs>,
    /// Stops the last check asked for.
    cancel: Arc<AtomicBool>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Checker {
    pub fn start(client: Client) -> Self {
        let (jobs, queue) = mpsc::channel();
        let shared = Arc::<Mutex<Shared>>::default();
        let worker = Worker {
            client,
            shared: shared.clone(),
            workspace: Workspace::default(),
            published: Published::new(),
        };
        thread::spawn(move || worker.work(queue));
        Self { jobs, shared }
    }

    /// Checks every project that has an open file, and cancels the check before.
    pub fn check(&self, workspace: Workspace) -> Result {
        self.restart(Some(workspace))
    }

    pub fn check_again(&self) -> Result {
        self.restart(None)
    }

    fn restart(&self, workspace: Option<Workspace>) -> Result {
        let cancel = Arc::<AtomicBool>::default();
        let mut shared = lock(&self.shared);
        // In this order, a worker that sees the cancellation finds the newer job waiting.
        self.send(Job::Check(workspace, cancel.clone()))?;
        std::mem::replace(&mut shared.cancel, cancel).store(true, Ordering::Release);
        Ok(())
    }

    pub fn expand(&self, id: RequestId, path: PathBuf) -> Result {
        self.send(Job::Expand(id, path))
    }

    pub fn runs(&self, project: &Project) -> Runs {
        lock(&self.shared)
            .runs
            .get(project)
            .cloned()
            .unwrap_or_default()
    }

    fn send(&self, job: Job) -> Result {
        Ok(self
            .jobs
            .send(job)
            .map_err(|_| "the checker has stopped: restart the language server")?)
    }
}

struct Worker {
    client: Client,
    shared: Arc<Mutex<Shared>>,
    workspace: Workspace,
    published: Published,
}

impl Worker {
    fn work(mut self, queue: Receiver<Job>) {
        let mut expansions = Vec::new();
        while let Ok(first) = queue.recv() {
            let mut wanted = None;
            for job in std::iter::once(first).chain(queue.try_iter()) {
                match job {
                    Job::Check(workspace, cancel) => {
                        self.workspace = workspace.unwrap_or(self.workspace);
                        wanted = Some(cancel);
                    }
                    Job::Expand(id, path) => expansions.push((id, path)),
                }
            }
            if wanted.is_none_or(|cancel| self.check(&cancel).is_some()) {
                expansions
                    .drain(..)
                    .for_each(|(id, path)| self.expand(id, &path));
            }
        }
    }

    /// `None` if it was cancelled.
    fn check(&mut self, cancel: &Arc<AtomicBool>) -> Option<()> {
        let mut published = Published::new();
        let mut runs = BTreeMap::new();
        for (project, open) in self.workspace.projects() {
            let run = Run::new(&self.workspace, &project, &open, cancel);
            (!cancel.load(Ordering::Acquire)).then_some(())?;
            for (uri, diagnostics) in &run.published {
                published
                    .entry(uri.clone())
                    .or_default()
                    .extend_from_slice(diagnostics);
            }
            let before = lock(&self.shared)
                .runs
                .get(&project)
                .cloned()
                .unwrap_or_default();
            runs.insert(project, before.then(run));
        }
        // Freeing a large model takes time: not under the lock, nor before the editor has its answer.
        let _older = std::mem::replace(&mut lock(&self.shared).runs, runs);
        self.publish(published);
        self.client.send(Notification::new(
            "bscript/checked".into(),
            serde_json::json!({}),
        ));
        Some(())
    }

    /// Each open file gets an answer for its version. Others hear only of changes.
    fn publish(&mut self, mut published: Published) {
        let open = self
            .workspace
            .documents
            .values()
            .map(|document| &document.uri);
        for uri in open.chain(self.published.keys()) {
            published.entry(uri.clone()).or_default();
        }
        for (uri, diagnostics) in &published {
            let version = self
                .workspace
                .open(uri)
                .and_then(|document| document.version);
            if version.is_some() || self.published.get(uri) != Some(diagnostics) {
                let (uri, diagnostics) = (uri.clone(), diagnostics.clone());
                self.client
                    .notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                        uri,
                        version,
                        diagnostics,
                    });
            }
        }
        published.retain(|_, diagnostics| !diagnostics.is_empty());
        self.published = published;
    }

    fn expand(&self, id: RequestId, path: &Path) {
        let project = self.workspace.project_of(path);
        let latest =
            project.and_then(|project| lock(&self.shared).runs.get(&project)?.latest.clone());
        let expansion = latest
            .zip(self.workspace.read(path))
            .map(|(run, document)| run.expansion(&document));
        let (text, extension) = expansion.unwrap_or((None, "xml".into()));
        self.client.answer(
            id,
            serde_json::json!({ "text": text, "extension": extension }),
        );
    }
}
