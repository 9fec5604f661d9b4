//! Windows Management Instrumentation, which bscript does not have. Shared includes name it in
//! helpers that most of their users never reach, so it is refused when used, and not before.

use crate::prelude::*;

const REFUSED: &[Member] = &[row("void new(params dynamic[] arguments);", refuse)];

const fn refused(header: &'static str, members: &'static [Member]) -> Type {
    Type::new("System.Management", header, members)
        .help("Not supported. A script may name it, but making one is an error.")
}

pub const TYPES: &[Type] = &[
    refused("class ManagementScope", REFUSED),
    refused("class ObjectQuery", REFUSED),
    refused("class SelectQuery", REFUSED),
    refused("class ManagementObject", REFUSED),
    refused(
        "class ManagementObjectSearcher : IDisposable",
        &[row(
            "void new(params dynamic[] arguments); dynamic Get();",
            refuse,
        )],
    ),
];

fn refuse(a: &mut Args) -> Result {
    Err(unsupported(format!("WMI's `{}`", a.owner)))
}
