//! What a project's settings let its scripts reach.

use std::path::Path;

use bscript_host::{Disk, write_atomically};
use bscript_metadata::{Files, Host, Snapshot};
use bscript_source::{Code, Diagnostic, Fault};

use super::Config;

impl Config {
    /// The whole disk to read, with the paths mapped, and the allowed folders to write.
    pub fn disk(&self) -> Disk {
        let disk = self
            .allow_write
            .iter()
            .fold(Disk::everywhere(), Disk::allow_write);
        self.map_paths
            .iter()
            .fold(disk, |disk, (from, to)| disk.map_path(from, to))
    }

    /// What the command grants: `files`, the environment, and the databases or their snapshot.
    pub fn host(&self, files: impl Files + 'static) -> Result<Host, Box<Diagnostic>> {
        let mut host = bscript_host::standard(files)
            .with_offline(self.offline)
            .with_sql_writes(self.allow_sql_write);
        let unplaced = |fault: Fault| Box::new(fault.into());
        if let Some(path) = &self.snapshot {
            return Ok(host.with_snapshot(read_snapshot(path).map_err(unplaced)?));
        }
        if let Some(path) = &self.record {
            refuse_to_replace(path).map_err(unplaced)?;
        }
        for (index, redirect) in self.connections.iter().enumerate() {
            let mut later = self.connections.iter().skip(index + 1);
            if !later.any(|other| other.key.to_lowercase() == redirect.key.to_lowercase()) {
                host = host.with_connection(
                    &redirect.key,
                    &redirect.string.clone()?,
                    &redirect.folder,
                );
            }
        }
        Ok(host)
    }

    /// Saves what the databases told `host` in its run, if [`Config::record`] asks for that.
    pub fn save_recording(&self, host: &Host) -> Result<(), Fault> {
        match &self.record {
            Some(path) => write_atomically(path, |file| {
                file.write_all(host.recording().to_json().as_bytes())
            }),
            None => Ok(()),
        }
    }
}

fn read_snapshot(path: &Path) -> Result<Snapshot, Fault> {
    let json = Disk::everywhere()
        .read_text(path)
        .map_err(|fault| match fault.code {
            Code::MissingFile => {
                fault.hint(format!("record it with `--record {}`", path.display()))
            }
            _ => fault,
        })?;
    Snapshot::from_json(&path.display().to_string(), &json)
}

/// `--record main.biml`, with the snapshot's name forgotten, must not cost the template.
fn refuse_to_replace(path: &Path) -> Result<(), Fault> {
    let has_content = path.metadata().is_ok_and(|found| found.len() > 0);
    if has_content && read_snapshot(path).is_err() {
        let message = format!(
            "cannot record to `{}`: it holds something other than a snapshot",
            path.display()
        );
        return Err(
            Fault::new(Code::BadConfig, message).hint("name another file, or delete this one")
        );
    }
    Ok(())
}
