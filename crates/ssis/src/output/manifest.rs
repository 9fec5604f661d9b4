//! The record of the files that builds wrote to a folder: a digest, an owner and a path a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_128;

use super::name;

#[derive(Clone, Copy, PartialEq)]
pub struct Digest(u128);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Whether these bytes are what was written, perhaps after Git gave them Windows line ends.
    pub fn describes(self, bytes: &[u8]) -> bool {
        self == Self::of(bytes)
            || str::from_utf8(bytes)
                .is_ok_and(|text| self == Self::of(text.replace("\r\n", "\n").as_bytes()))
    }
}

#[derive(Clone)]
pub struct Entry {
    pub path: String,
    /// Which inputs gave the file. Only a build of the same inputs finds it stale.
    pub owner: String,
    /// One digest; more while a build is replacing the file, since it may be killed at any point.
    pub digests: Vec<Digest>,
}

impl Entry {
    pub fn describes(&self, bytes: &[u8]) -> bool {
        self.digests.iter().any(|digest| digest.describes(bytes))
    }
}

#[derive(Clone, Default)]
pub struct Manifest(BTreeMap<String, Entry>);

impl Manifest {
    /// A line that cannot be read, as after a merge conflict, makes its file count as the user's.
    pub fn parse(text: &str) -> Self {
        let mut manifest = Self::default();
        for line in text.trim_start_matches('\u{feff}').lines() {
            let mut fields = line.splitn(3, '\t');
            if let (Some(digest), Some(owner), Some(path)) =
                (fields.next(), fields.next(), fields.next())
                && let Ok(digest) = u128::from_str_radix(digest, 16)
                && path.split('/').all(|step| name::check(step).is_ok())
            {
                manifest.add(path, owner, Digest(digest));
            }
        }
        manifest
    }

    pub fn add(&mut self, path: &str, owner: &str, digest: Digest) {
        let new = || Entry {
            path: path.to_owned(),
            owner: owner.to_owned(),
            digests: Vec::new(),
        };
        let entry = self.0.entry(path.to_owned()).or_insert_with(new);
        if !entry.digests.contains(&digest) {
            entry.digests.push(digest);
        }
    }

    pub fn insert(&mut self, entry: Entry) {
        self.0.insert(entry.path.clone(), entry);
    }

    pub fn get(&self, path: &str) -> Option<&Entry> {
        self.0.get(path)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.values()
    }

    pub fn to_text(&self) -> String {
        let mut text =
            "# The files that bscript wrote here. It overwrites and removes no others.\n"
                .to_owned();
        for Entry {
            path,
            owner,
            digests,
        } in self.entries()
        {
            for Digest(digest) in digests {
                let _ = writeln!(text, "{digest:032x}\t{owner}\t{path}");
            }
        }
        text
    }
}
