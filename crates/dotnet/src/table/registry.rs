//! Finds types and members by name. A type's rows are read when it is first used.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::declaration::{self, Access, Declaration};
use super::{Member, Run, SECTIONS, Type};
use crate::values::enumeration::Enumeration;

/// A type of the library.
pub struct Known {
    pub name: &'static str,
    pub(super) table: &'static Type,
    lineage: OnceLock<Vec<&'static Known>>,
    entries: OnceLock<FxHashMap<&'static str, Vec<Entry>>>,
    enumeration: OnceLock<Arc<Enumeration>>,
}

struct Entry {
    member: &'static Member,
    is_static: bool,
    arity: Option<RangeInclusive<usize>>,
}

static TYPES: LazyLock<FxHashMap<&str, Known>> = LazyLock::new(|| {
    let tables = SECTIONS
        .iter()
        .flat_map(|(_, tables)| tables.iter().copied().flatten());
    let known = tables.map(|table| {
        let (name, _) = declaration::header(table.header);
        (
            name,
            Known {
                name,
                table,
                lineage: OnceLock::new(),
                entries: OnceLock::new(),
                enumeration: OnceLock::new(),
            },
        )
    });
    known.collect()
});

pub fn find(name: &str) -> Option<&'static Known> {
    TYPES.get(name)
}

/// A type that this crate's own code names.
pub fn known(name: &'static str) -> &'static Known {
    &TYPES[name]
}

pub fn all() -> impl Iterator<Item = &'static Known> {
    TYPES.values()
}

impl Known {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.table.namespace, self.name)
    }

    pub fn type_parameters(&self) -> usize {
        let own = self.table.header.split(':').next().unwrap_or_default();
        own.matches(['<', ',']).count()
    }

    pub fn is_value_type(&self) -> bool {
        self.table.header.starts_with("struct ") || !self.table.values.is_empty()
    }

    /// The type itself, then its bases, and `Object` last.
    pub fn lineage(&'static self) -> &'static [&'static Known] {
        self.lineage.get_or_init(|| {
            let implied = (!self.table.values.is_empty()).then_some("Enum");
            let bases = declaration::header(self.table.header)
                .1
                .chain(implied)
                .map(known);
            let mut lineage = vec![self];
            for base in bases
                .flat_map(Known::lineage)
                .copied()
                .chain([known("Object")])
            {
                // A shared base goes after everything that derives from it.
                lineage.retain(|earlier| earlier.name != base.name);
                lineage.push(base);
            }
            lineage
        })
    }

    pub fn is_a(&'static self, name: &str) -> bool {
        self.lineage().iter().any(|base| base.name == name)
    }

    pub fn enumeration(&self) -> Option<&Arc<Enumeration>> {
        let read = || {
            Arc::new(Enumeration::read(
                self.name,
                self.table.header.starts_with("[Flags]"),
                self.table.values,
            ))
        };
        (!self.table.values.is_empty()).then(|| self.enumeration.get_or_init(read))
    }

    pub(super) fn declarations(
        &self,
    ) -> impl Iterator<Item = (&'static Member, Declaration<'static>)> + use<> {
        let members = self.table.rows();
        members.flat_map(|member| {
            declaration::declarations(member.declarations).map(move |each| (member, each))
        })
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        let mut members = self.table.rows();
        members.any(|member| {
            // Looking for the word first spares reading most declarations.
            member.declarations.contains(name)
                && declaration::declarations(member.declarations).any(|found| found.name == name)
        })
    }

    fn entries(&'static self) -> &'static FxHashMap<&'static str, Vec<Entry>> {
        self.entries.get_or_init(|| {
            let mut entries = FxHashMap::<_, Vec<_>>::default();
            for (member, found) in self.lineage().iter().flat_map(|base| base.declarations()) {
                let entry = Entry {
                    member,
                    is_static: found.is_static,
                    arity: found.arity,
                };
                entries.entry(found.name).or_default().push(entry);
            }
            entries
        })
    }

    /// The names of its members, inherited ones too.
    pub fn member_names(&'static self) -> impl Iterator<Item = &'static str> {
        self.entries().keys().copied()
    }

    /// The function for a use of a member. `count` does not include the value that is being set.
    #[inline]
    pub fn function(
        &'static self,
        name: &str,
        is_static: bool,
        access: Access,
        count: usize,
    ) -> Option<Run> {
        let entries = self
            .entries()
            .get(name)?
            .iter()
            .filter(|entry| entry.is_static == is_static);
        entries.into_iter().find_map(|entry| {
            let takes = entry.arity.as_ref().map(|arity| arity.contains(&count));
            match (access, takes) {
                (Access::Get, None) | (Access::Call, Some(true)) => Some(entry.member.run),
                (Access::Set, None | Some(true)) => entry.member.write,
                _ => None,
            }
        })
    }
}
