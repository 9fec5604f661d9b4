//! A project's settings, as the editor uses them.

use std::path::PathBuf;
use std::sync::Arc;

use bscript::{Config, Diagnostic, Disk, Files, Sources};

use crate::workspace::{Project, Workspace};

/// Where the editor keeps a snapshot if the settings name none.
const SNAPSHOT: &str = "bscript.snapshot.json";

pub struct Settings {
    pub config: Config,
    /// Holds `bscript.toml`.
    pub sources: Sources,
    /// What is wrong with that file. The rest of it still counts.
    pub faults: Vec<Diagnostic>,
}

impl Settings {
    pub fn read(workspace: &Workspace, project: &Project) -> Self {
        let sources = Sources::default();
        let path = project.folder.join(Config::FILE_NAME);
        let files = workspace.over(Arc::new(Disk::everywhere()));
        let (text, unreadable) = match project.has_settings.then(|| files.read_text(&path)) {
            Some(Ok(text)) => (text, None),
            other => (String::new(), other.and_then(Result::err)),
        };
        let (config, mut faults) =
            Config::parse(&sources.add(path, text), &|name| std::env::var(name).ok());
        faults.extend(unreadable.map(Diagnostic::from));
        Self {
            config,
            sources,
            faults,
        }
    }

    /// The file that editing answers queries from, and that the record command writes.
    pub fn snapshot(&self) -> PathBuf {
        let named = self
            .config
            .snapshot
            .as_ref()
            .or(self.config.record.as_ref());
        named
            .cloned()
            .unwrap_or_else(|| self.config.folder.join(SNAPSHOT))
    }
}
