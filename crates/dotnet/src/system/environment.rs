//! The world around a script: variables, the console and message boxes.

use bscript_source::{Code, Fault, Severity};

use crate::prelude::*;
use crate::values::enumeration::named;
use crate::values::show;

const WRITE: &str = "static void Write(object value); \
                 static void Write(string format, params object[] args); \
                 static void WriteLine(object value = null); \
                 static void WriteLine(string format, params object[] args);";

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "class Environment",
        &[
            row("static string NewLine;", |_| ok(crate::NEW_LINE)),
            row(
                "static string GetEnvironmentVariable(string variable); \
                 static string GetEnvironmentVariable(string variable, \
                     EnvironmentVariableTarget target);",
                |a| ok(a.call.host().env(&a.text(0)?)?),
            ),
            row(
                "static string ExpandEnvironmentVariables(string name);",
                expand,
            ),
            row("static string UserName;", |a| {
                variable(a, &["USERNAME", "USER"])
            }),
            row("static string UserDomainName;", |a| {
                variable(a, &["USERDOMAIN"])
            }),
            row("static string MachineName;", |a| {
                variable(a, &["COMPUTERNAME", "HOSTNAME"])
            }),
            row("static string CurrentDirectory;", |a| {
                ok(crate::io::full_path(a.call, "."))
            }),
            row(
                "static string GetFolderPath(SpecialFolder folder);",
                |a| match a.option("SpecialFolder") {
                    Some(26) => variable(a, &["APPDATA"]),
                    Some(28) => variable(a, &["LOCALAPPDATA"]),
                    _ => variable(a, &["USERPROFILE", "HOME"]),
                },
            ),
        ],
    )
    .help(
        "Names of the user, the machine and folders come from environment variables. The \
         current directory is the template's folder.",
    ),
    Type::enumeration(
        "System",
        "enum SpecialFolder",
        "ApplicationData=26 LocalApplicationData=28 UserProfile=40",
    ),
    Type::enumeration(
        "System",
        "enum EnvironmentVariableTarget",
        "Process User Machine",
    ),
    Type::new("System", "class Console", &[row(WRITE, write)])
        .help("What is written is a note at the line that wrote it."),
    Type::new("System.Diagnostics", "class Debug", &[row(WRITE, write)]).help("As `Console`."),
    Type::new("System.Diagnostics", "class Trace", &[row(WRITE, write)]).help("As `Console`."),
    Type::new(
        "System.Windows.Forms",
        "class MessageBox",
        &[row(
            "static DialogResult Show(string text, string caption = null, \
                 MessageBoxButtons buttons = 0, MessageBoxIcon icon = 0);",
            |a| {
                let (text, caption) = (a.shown(0)?, a.text_or_empty(1)?);
                _ = note(
                    a,
                    if caption.is_empty() {
                        text.into()
                    } else {
                        format!("{caption}: {text}")
                    },
                )?;
                Ok(named("DialogResult", "OK"))
            },
        )],
    )
    .help(
        "The message is a note at this line. Nobody is there to answer a question, so the \
         only button is `OK`.",
    ),
    Type::enumeration("System.Windows.Forms", "enum MessageBoxButtons", "OK"),
    Type::enumeration(
        "System.Windows.Forms",
        "enum MessageBoxIcon",
        "None Error=16 Hand=16 Stop=16 Question=32 Warning=48 Exclamation=48 Information=64 \
         Asterisk=64",
    ),
    Type::enumeration(
        "System.Windows.Forms",
        "enum DialogResult",
        "None OK Cancel Abort Retry Ignore Yes No",
    ),
];

fn note(a: &mut Args, message: String) -> Result {
    a.call
        .report(Severity::Note, Fault::new(Code::ScriptMessage, message));
    ok(())
}

/// The text for the arguments of `Write`: one value as it is, or a format and its values.
pub fn written(a: &mut Args) -> Result {
    if a.count() > 1 {
        show::composite(a)
    } else {
        crate::dispatch::show(a.call, a.at(0))
    }
}

fn write(a: &mut Args) -> Result {
    match written(a)?.to_text()? {
        text if text.trim().is_empty() => ok(()),
        text => note(a, text.into()),
    }
}

/// The first of these variables that is set.
pub fn variable(a: &Args, names: &[&str]) -> Result {
    for name in names {
        if let Some(value) = a.call.host().env(name)? {
            return ok(value);
        }
    }
    Err(unsupported(format!(
        "`{}.{}` without the environment variable `{}`",
        a.owner,
        a.name,
        names.join("` or `")
    )))
}

fn expand(a: &mut Args) -> Result {
    let (text, mut expanded) = (a.text(0)?, String::new());
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once('%') {
        let (name, following) = after.split_once('%').unwrap_or_default();
        let value = if name.is_empty() {
            None
        } else {
            a.call.host().env(name)?
        };
        expanded.extend([before, value.as_deref().unwrap_or("%")]);
        rest = if value.is_some() { following } else { after };
    }
    ok(expanded + rest)
}
