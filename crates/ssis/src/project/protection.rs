//! Protection levels.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::element::Element;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Protection {
    /// As Biml and a manifest spell it.
    pub name: &'static str,
    /// As a package does.
    pub code: u8,
}

/// In the order of their codes.
const NAMES: [&str; 6] = [
    "DontSaveSensitive",
    "EncryptSensitiveWithUserKey",
    "EncryptSensitiveWithPassword",
    "EncryptAllWithPassword",
    "EncryptAllWithUserKey",
    "ServerStorage",
];

impl Protection {
    pub const NONE: Self = Self {
        name: NAMES[0],
        code: 0,
    };

    pub fn named(name: &str) -> Option<Self> {
        NAMES
            .into_iter()
            .zip(0..)
            .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
            .map(|(name, code)| Self { name, code })
    }

    /// The level that a package or project declares. With nothing sensitive in the file, the levels
    /// that encrypt only sensitive values need no key, and so the password is not used.
    pub fn declared(element: Element, password: Word) -> Option<Self> {
        if !element.text(password).is_empty() {
            let fault = Fault::new(
                Code::SecretLeftOut,
                format!(
                    "`{password}` was not used, since bscript writes no sensitive value to encrypt"
                ),
            );
            element.warn_at(password, fault.hint("set the password in Visual Studio or with `dtutil /Encrypt` before you save a sensitive value"));
        }
        let level = element.given(Word::ProtectionLevel).and_then(Self::named)?;
        if level.name.starts_with("EncryptAll") {
            let fault = Fault::new(
                Code::CannotBuild,
                format!(
                    "bscript cannot encrypt a file, as `{}` requires",
                    level.name
                ),
            );
            element.report_at(
                Word::ProtectionLevel,
                fault.hint("build with `DontSaveSensitive`, then encrypt with `dtutil /Encrypt`"),
            );
        }
        Some(level)
    }

    /// A package's level, which must be its project's.
    pub fn of_package(package: Element, project: Option<Self>) -> Self {
        let own = Self::declared(package, Word::PackagePassword);
        if let Some((own, project)) = own.zip(project).filter(|(own, project)| own != project) {
            let fault = Fault::new(
                Code::InvalidPackage,
                format!(
                    "the package is protected by `{}`, but its project by `{}`",
                    own.name, project.name
                ),
            );
            package.report_at(Word::ProtectionLevel, fault.hint("SSIS needs them to agree; a package that declares no level takes its project's"));
        }
        own.or(project).unwrap_or(Self::NONE)
    }
}
