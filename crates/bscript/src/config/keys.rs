//! The keys of `bscript.toml`. Each has the name of its option.

use std::time::Duration;

use super::reader::{Reader, Value};
use super::{Config, Redirect};

/// Reads a key's value into the settings. On a fault the reader has reported it.
type Key = fn(&mut Config, &mut Reader, &Value) -> Option<()>;

#[rustfmt::skip]
pub const KEYS: &[(&str, Key)] = &[
    ("inputs", |config, read, value| set(&mut config.inputs, read.list(value, Reader::path))),
    ("exclude", |config, read, value| set(&mut config.exclude, read.list(value, Reader::path_text))),
    ("language", |config, read, value| set(&mut config.language, Some(read.parsed(value, Config::language_named)?))),
    ("set", |config, read, value| set(&mut config.set, read.table(value, Reader::scalar)?)),
    ("connection", connections),
    ("map-path", |config, read, value| set(&mut config.map_paths, read.table(value, Reader::path)?)),
    ("record", |config, read, value| set(&mut config.record, Some(read.path(value)?))),
    ("snapshot", |config, read, value| set(&mut config.snapshot, Some(read.path(value)?))),
    ("allow-write", |config, read, value| set(&mut config.allow_write, read.list(value, Reader::path))),
    ("allow-sql-write", |config, read, value| set(&mut config.allow_sql_write, read.flag(value)?)),
    ("offline", |config, read, value| set(&mut config.offline, read.flag(value)?)),
    ("time-limit", time_limit),
    ("jobs", |config, read, value| set(&mut config.jobs, Some(read.count(value)?))),
    ("timings", |config, read, value| set(&mut config.timings, read.flag(value)?)),
    ("format", |config, read, value| set(&mut config.format, read.parsed(value, str::parse)?)),
    ("output", |config, read, value| set(&mut config.output, Some(read.path(value)?))),
    ("raw", |config, read, value| set(&mut config.raw, read.flag(value)?)),
    ("out", |config, read, value| set(&mut config.out, Some(read.path(value)?))),
    ("target", |config, read, value| set(&mut config.target, Some(read.scalar(value)?))),
    ("into", |config, read, value| set(&mut config.into, Some(read.path(value)?))),
    ("force", |config, read, value| set(&mut config.force, read.flag(value)?)),
    ("deployment", |config, read, value| set(&mut config.deployment, read.parsed(value, str::parse)?)),
    ("deploy-path", |config, read, value| set(&mut config.deploy_path, Some(read.path_text(value)?))),
    ("script-source", |config, read, value| set(&mut config.script_source, read.flag(value)?)),
    ("keep-passwords", |config, read, value| set(&mut config.keep_passwords, read.flag(value)?)),
    ("watch", |config, read, value| set(&mut config.watch, read.flag(value)?)),
];

fn set<T>(field: &mut T, value: T) -> Option<()> {
    *field = value;
    Some(())
}

fn time_limit(config: &mut Config, read: &mut Reader, value: &Value) -> Option<()> {
    let seconds = read.count(value)?.get() as u64;
    set(&mut config.time_limit, Some(Duration::from_secs(seconds)))
}

fn connections(config: &mut Config, read: &mut Reader, value: &Value) -> Option<()> {
    for (key, string) in read.table(value, Reader::connection_string)? {
        let folder = config.folder.clone();
        config.connections.push(Redirect {
            key,
            string,
            folder,
        });
    }
    Some(())
}
