//! The open files, and the project that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bscript::metadata::{Files, MemoryFiles};
use bscript::{Config, Disk};
use gen_lsp_types::Uri;

use crate::document::{Document, Role};

/// Cloning it is cheap, and gives another thread the files as they are at that moment.
#[derive(Clone, Default)]
pub struct Workspace {
    pub folders: Vec<PathBuf>,
    pub documents: BTreeMap<PathBuf, Arc<Document>>,
}

/// What `bscript check` would be run on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Project {
    pub folder: PathBuf,
    pub has_settings: bool,
}

impl Project {
    pub fn settings(&self) -> Option<PathBuf> {
        self.has_settings
            .then(|| self.folder.join(Config::FILE_NAME))
    }
}

impl Workspace {
    pub fn open(&self, uri: &Uri) -> Option<&Arc<Document>> {
        self.documents.get(&uri.to_file_path().ok()?)
    }

    /// The open file at this path, or else the one on the disk.
    pub fn read(&self, path: &Path) -> Option<Arc<Document>> {
        self.documents.get(path).cloned().or_else(|| {
            let text = Disk::everywhere().read_text(path).ok()?;
            Some(Arc::new(Document::new(
                self.uri(path)?,
                path.to_owned(),
                None,
                text,
            )))
        })
    }

    /// An open file keeps the editor's own spelling, by which the editor knows it.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self
            .documents
            .get(path)
            .map(|document| document.uri.clone());
        open.or_else(|| Uri::from_file_path(path).ok())
    }

    /// Unsaved text, in front of other files.
    pub fn over(&self, behind: Arc<dyn Files>) -> MemoryFiles {
        let documents = self.documents.values();
        documents.fold(MemoryFiles::over(behind), |files, document| {
            files.with(&document.path, document.text())
        })
    }

    /// That of the nearest `bscript.toml`; or for a template the editor's folder, or its own.
    pub fn project_of(&self, path: &Path) -> Option<Project> {
        let own = path.parent()?;
        if let Some(settings) = Config::find(&Disk::everywhere(), own) {
            return Some(Project {
                folder: settings.parent()?.to_owned(),
                has_settings: true,
            });
        }
        let around = self
            .folders
            .iter()
            .filter(|folder| path.starts_with(folder));
        let folder = around.max().map_or(own, PathBuf::as_path).to_owned();
        (Role::of(path) == Role::Template).then_some(Project {
            folder,
            has_settings: false,
        })
    }

    /// The projects that have an open file, and those files.
    pub fn projects(&self) -> BTreeMap<Project, Vec<Arc<Document>>> {
        let mut projects = BTreeMap::<_, Vec<_>>::new();
        for document in self.documents.values() {
            if let Some(project) = self.project_of(&document.path) {
                projects.entry(project).or_default().push(document.clone());
            }
        }
        projects
    }
}
