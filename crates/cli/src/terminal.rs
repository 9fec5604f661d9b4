//! Standard output and standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use bscript::{Code, Diagnostic, Fault, Format, Sources};

use crate::{Failure, Result};

/// Writes to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result {
    print_with(|output| output.write_all(text.as_ref()))
}

/// Lets `write` write to standard output. A reader that stops early, as `head` does, is no failure.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    let mut output = io::stdout().lock();
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(fail(Fault::new(
            Code::Io,
            format!("cannot write to standard output: {error}"),
        ))),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails there is nobody left to tell.
pub fn say(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Shows diagnostics, and fails if any is an error. Only the human format goes to standard error.
pub fn report(sources: &Sources, diagnostics: &[Diagnostic], format: Format) -> Result {
    if format == Format::Human {
        let has_colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        say(&bscript::report(sources, diagnostics, format, has_colour));
    } else {
        print(bscript::report(sources, diagnostics, format, false))?;
    }
    if diagnostics.iter().any(Diagnostic::is_error) {
        Err(Failure::Input)
    } else {
        Ok(())
    }
}

/// Shows a fault that is in no file.
pub fn fail(fault: Fault) -> Failure {
    let _ = report(&Sources::default(), &[fault.into()], Format::Human);
    Failure::Input
}

/// Shows what is wrong with the command line.
pub fn wrong_call(fault: Fault) -> Failure {
    fail(fault);
    Failure::Call
}
