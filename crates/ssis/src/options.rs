//! The choices that a build is given.

use std::fmt;
use std::str::FromStr;

use bscript_source::{Code, Fault};

/// How packages are written.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The server that will run them.
    pub target: Target,
    /// How a `PackageProject` is deployed.
    pub deployment: Deployment,
    /// Write script tasks and components as source, which Visual Studio must then compile.
    pub script_source: bool,
    /// Write passwords in clear, where otherwise they are left out.
    pub keep_passwords: bool,
    /// Replace the parameters of an existing project that differ from the Biml's.
    pub force: bool,
    /// The folder that the output will be copied to on the server, for packages that run others by path.
    pub deploy_path: Option<String>,
}

/// A version of SQL Server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Target {
    Sql2016,
    Sql2017,
    #[default]
    Sql2019,
    Sql2022,
    Sql2025,
}

impl Target {
    const ALL: [Self; 5] = [
        Self::Sql2016,
        Self::Sql2017,
        Self::Sql2019,
        Self::Sql2022,
        Self::Sql2025,
    ];

    /// The year in the product's name.
    pub fn year(self) -> u16 {
        [2016, 2017, 2019, 2022, 2025][self as usize]
    }

    /// The major version of its assemblies: 13 for 2016.
    pub fn major_version(self) -> u16 {
        13 + self as u16
    }
}

/// As a project file spells it: `SQLServer2019`.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "SQLServer{}", self.year())
    }
}

/// Reads `2019`, `SQLServer2019` or `Ssis2019`.
impl FromStr for Target {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let lower = text.trim().to_ascii_lowercase();
        let year = ["sqlserver", "ssis", "sql"]
            .iter()
            .find_map(|prefix| lower.strip_prefix(prefix))
            .unwrap_or(&lower);
        Self::ALL
            .into_iter()
            .find(|target| year.parse() == Ok(target.year()))
            .ok_or_else(|| {
                let years = Self::ALL.map(|target| target.year().to_string()).join(", ");
                Fault::new(
                    Code::BadConfig,
                    format!("cannot build for `{text}`: the targets are {years}"),
                )
            })
    }
}

/// SSIS's two deployment models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deployment {
    /// One `.ispac` for the catalog, with parameters and shared connections.
    #[default]
    Project,
    /// Packages that each stand alone, with configurations.
    Package,
}

impl FromStr for Deployment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "project" => Ok(Self::Project),
            "package" => Ok(Self::Package),
            _ => Err(format!("`{text}` is not one of project, package")),
        }
    }
}
