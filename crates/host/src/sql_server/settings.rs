//! What an OLE DB, ADO.NET or ODBC string asks of a SQL Server connection.

use bscript_metadata::{Provider, Result, SqlServerClient, Target};
use bscript_source::{Code, Fault};
use tiberius::AuthMethod;

use crate::keywords::{NO, YES, check_spelling, choice, flag, port, wrong};

const ENCRYPT: &[&str] = &["encrypt", "useencryptionfordata"];
const TRUST: &[&str] = &["trustservercertificate"];
const INTEGRATED: &[&str] = &["integratedsecurity", "trustedconnection"];
const AUTHENTICATION: &[&str] = &["authentication"];
pub(super) const CERTIFICATE: &[&str] = &["servercertificate"];
pub(super) const CERTIFICATE_HOST: &[&str] = &["hostnameincertificate"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Encryption {
    /// The server's answer decides.
    Optional,
    Mandatory,
    /// TDS 8: TLS comes first, and the certificate is always checked.
    Strict,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Address {
    pub host: String,
    pub port: Option<u16>,
    /// The instance whose port SQL Server Browser is asked for.
    pub instance: Option<String>,
}

#[derive(Debug)]
pub(super) struct Settings {
    pub address: Address,
    pub login: AuthMethod,
    pub encryption: Encryption,
    /// Whether the certificate is checked when the whole session is encrypted.
    pub checks_certificate: bool,
    pub is_read_only: bool,
    pub tries_all_addresses: bool,
}

impl Settings {
    pub fn read(target: &Target) -> Result<Self> {
        check_spelling(
            target,
            &[
                ENCRYPT,
                TRUST,
                INTEGRATED,
                AUTHENTICATION,
                CERTIFICATE,
                CERTIFICATE_HOST,
            ],
        )?;
        if target
            .get(&["attachdbfilename", "initialfilename"])
            .is_some()
        {
            return Err(
                Fault::new(Code::Unsupported, "bscript cannot attach a database file")
                    .hint("attach it, and name it with `Database=`"),
            );
        }
        // Microsoft's libraries turn encryption on with these two, and a token is worth stealing.
        let is_modern = target.provider == Provider::SqlServer(SqlServerClient::EncryptsByDefault)
            || target
                .get(AUTHENTICATION)
                .or(target.get(Target::TOKEN))
                .is_some();
        let levels = [
            (YES, Encryption::Mandatory),
            (NO, Encryption::Optional),
            (&["mandatory"], Encryption::Mandatory),
            (&["optional"], Encryption::Optional),
            (&["strict"], Encryption::Strict),
        ];
        let default = if is_modern {
            Encryption::Mandatory
        } else {
            Encryption::Optional
        };
        let encryption = choice(target, ENCRYPT, &levels)?.unwrap_or(default);
        let checks_certificate = match encryption {
            Encryption::Strict => true,
            Encryption::Mandatory => !flag(target, TRUST)?,
            Encryption::Optional => {
                !flag(target, TRUST)? && (is_modern || target.get(CERTIFICATE).is_some())
            }
        };
        let intents: [(&[&str], bool); 2] = [(&["readonly"], true), (&["readwrite"], false)];
        Ok(Self {
            address: Address::parse(
                target
                    .get(&["address", "addr"])
                    .or(target.server())
                    .unwrap_or("."),
            )?,
            login: login(target)?,
            encryption,
            checks_certificate,
            is_read_only: choice(target, &["applicationintent"], &intents)?.unwrap_or(false),
            tries_all_addresses: flag(target, &["multisubnetfailover"])?,
        })
    }
}

impl Address {
    /// `[tcp:]host[\instance][,port]`. A port makes the instance's name needless.
    pub fn parse(server: &str) -> Result<Self> {
        let lower = server.to_lowercase();
        if ["np:", "lpc:", "admin:", r"\\", "(localdb)"]
            .iter()
            .any(|start| lower.starts_with(start))
        {
            let message = format!(
                "bscript reaches SQL Server only over TCP, and `{server}` asks for another way"
            );
            return Err(Fault::new(Code::Unsupported, message)
                .hint("name a server that listens on TCP, in the script or with `--connection 'NAME=STRING'`"));
        }
        let server = if lower.starts_with("tcp:") {
            server.get(4..).unwrap_or_default()
        } else {
            server
        };
        let (server, port) = match server.split_once(',') {
            Some((server, number)) => (server, Some(port(number)?)),
            None => (server, None),
        };
        let (host, instance) = server.split_once('\\').unwrap_or((server, ""));
        let (host, instance) = (host.trim(), instance.trim_matches(['\\', ' ']));
        let is_local = ["", ".", "(local)"]
            .iter()
            .any(|local| host.eq_ignore_ascii_case(local));
        let is_named =
            port.is_none() && !instance.is_empty() && !instance.eq_ignore_ascii_case("MSSQLSERVER");
        if host.matches(':').count() == 1 {
            return Err(wrong(format!("`{host}` is no host name"))
                .hint("SQL Server's strings put a comma before the port: `host,1433`"));
        }
        let host = match host.contains(':') {
            _ if is_local => "localhost".to_owned(),
            true => format!("[{}]", host.trim_matches(['[', ']'])),
            false => host.to_owned(),
        };
        Ok(Self {
            host,
            port,
            instance: is_named.then(|| instance.to_owned()),
        })
    }
}

fn login(target: &Target) -> Result<AuthMethod> {
    if let Some(token) = target.get(Target::TOKEN) {
        return Ok(AuthMethod::aad_token(token));
    }
    if let Some(method) = target
        .get(AUTHENTICATION)
        .filter(|method| method.to_lowercase().starts_with("active"))
    {
        return Err(Fault::new(Code::Unsupported, format!("bscript cannot sign in by `{method}`")).hint(
            "add an `Access Token` to the string; `az account get-access-token --resource https://database.windows.net` gives one",
        ));
    }
    choice(
        target,
        AUTHENTICATION,
        &[(&["sqlpassword", "notspecified"], ())],
    )?;
    let is_integrated = choice(
        target,
        INTEGRATED,
        &[(YES, true), (NO, false), (&["sspi"], true)],
    )?;
    match target
        .get(Target::USER)
        .filter(|_| is_integrated != Some(true))
    {
        Some(user) => Ok(AuthMethod::sql_server(
            user,
            target.get(Target::PASSWORD).unwrap_or_default(),
        )),
        None if is_integrated == Some(true) => integrated(),
        None => Err(
            wrong("the connection string says nothing of how to log in").hint(
                "give `User ID` and `Password`, `Integrated Security=SSPI`, or an `Access Token`",
            ),
        ),
    }
}

#[cfg(any(windows, feature = "kerberos"))]
fn integrated() -> Result<AuthMethod> {
    Ok(AuthMethod::Integrated)
}

#[cfg(not(any(windows, feature = "kerberos")))]
fn integrated() -> Result<AuthMethod> {
    Err(Fault::new(Code::Unsupported, "integrated security needs Windows, or a bscript built with the feature `kerberos`")
        .hint("log in another way with `--connection 'NAME=STRING'`, or replay a recording with `--snapshot FILE`"))
}

#[cfg(test)]
mod tests {
    use bscript_metadata::Connection;

    use super::*;

    fn read(string: &str) -> Result<Settings> {
        Settings::read(&Connection::new(format!("{string};UID=u;PWD=p"), "".as_ref()).target()?)
    }

    #[test]
    fn reads_each_way_of_naming_a_server() {
        for (server, host, port, instance) in [
            (".", "localhost", None, None),
            ("(LOCAL)\\SQLEXPRESS", "localhost", None, Some("SQLEXPRESS")),
            ("TCP:db.example, 1500", "db.example", Some(1500), None),
            ("db\\Sales,1500", "db", Some(1500), None),
            ("db\\MSSQLSERVER", "db", None, None),
            ("::1,1500", "[::1]", Some(1500), None),
        ] {
            let expected = Address {
                host: host.into(),
                port,
                instance: instance.map(Into::into),
            };
            assert_eq!(Address::parse(server).unwrap(), expected);
        }
        for server in ["(localdb)\\MSSQLLocalDB", "np:db", "db:1433", "db,port"] {
            assert!(Address::parse(server).is_err(), "{server}");
        }
    }

    #[test]
    fn encryption_follows_the_string_and_then_its_provider() {
        use Encryption::*;
        for (string, encryption, checks_certificate) in [
            ("Provider=SQLNCLI11.1;Data Source=.", Optional, false),
            (
                "Provider=MSOLEDBSQL;Use Encryption for Data=True",
                Mandatory,
                true,
            ),
            ("Provider=MSOLEDBSQL19.1", Mandatory, true),
            (
                "Provider=MSOLEDBSQL19;Use Encryption for Data=Optional",
                Optional,
                true,
            ),
            (
                "Provider=MSOLEDBSQL19;Trust Server Certificate=True",
                Mandatory,
                false,
            ),
            ("Driver={ODBC Driver 17 for SQL Server}", Optional, false),
            ("Driver={ODBC Driver 18 for SQL Server}", Mandatory, true),
            ("Server=.", Optional, false),
            ("Server=.;Access Token=t", Mandatory, true),
            (
                "Server=.;Encrypt=Strict;TrustServerCertificate=true",
                Strict,
                true,
            ),
        ] {
            let settings = read(string).unwrap();
            assert_eq!(
                (settings.encryption, settings.checks_certificate),
                (encryption, checks_certificate),
                "{string}"
            );
        }
    }

    #[test]
    fn a_slip_does_not_turn_encryption_off() {
        assert_eq!(
            read("Server=.;Encrpyt=yes").unwrap_err().hints,
            ["did you mean `encrypt`?"]
        );
        assert_eq!(
            read("Server=.;Encrypt=ture").unwrap_err().code,
            Code::ConnectionString
        );
        let tuned = "Server=.;Persist Security Info=True;Auto Translate=False;Packet Size=4096;Application Name=x;\
                     Workstation ID=w;Use Procedure for Prepare=1;Server SPN=s;Pooling=False;Network Library=DBMSSOCN";
        read(tuned).unwrap();
    }
}
