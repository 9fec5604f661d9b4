//! Reaching a server and logging in, by a URL or a libpq, Npgsql or ODBC string.

use bscript_metadata::{Result, Target};
use tokio_postgres::config::{ChannelBinding, SslMode};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{cause, tls, types};
use crate::blocking::cannot_connect;
use crate::keywords::{check_spelling, choice, port};

const CHANNEL_BINDING: &[&str] = &["channelbinding"];

/// Makes the text of values the same whatever the server's defaults. Compiling the catalog's
/// queries takes longer than running them.
const SETUP: &str = "SET DateStyle = ISO; SET TimeZone = 'UTC'; SET bytea_output = hex; SET extra_float_digits = 3; \
                     SET standard_conforming_strings = on; SET lc_monetary = 'C'; SET jit = off; \
                     SET default_transaction_read_only = on";

pub(super) fn config(target: &Target, mode: SslMode) -> Result<Config> {
    check_spelling(
        target,
        &[tls::MODE, tls::AUTHORITY, tls::CERTIFICATE, CHANNEL_BINDING],
    )?;
    let mut config = Config::new();
    let usual_port = target.get(&["port"]).map_or(Ok(5432), port)?;
    for address in target.server().unwrap_or("localhost").split(',') {
        let own_port = address
            .rsplit_once(':')
            .filter(|(host, _)| !host.contains(':') || host.ends_with(']'));
        config.host(
            own_port
                .map_or(address, |(host, _)| host)
                .trim()
                .trim_matches(['[', ']']),
        );
        config.port(own_port.map_or(Ok(usual_port), |(_, number)| port(number))?);
    }
    target.get(Target::USER).map(|user| config.user(user));
    target
        .get(Target::PASSWORD)
        .or(target.get(Target::TOKEN))
        .map(|password| config.password(password));
    target.database().map(|name| config.dbname(name));
    target
        .get(&["options"])
        .map(|options| config.options(options));
    let bindings: [(&[&str], _); 3] = [
        (&["disable"], ChannelBinding::Disable),
        (&["prefer"], ChannelBinding::Prefer),
        (&["require"], ChannelBinding::Require),
    ];
    choice(target, CHANNEL_BINDING, &bindings)?.map(|binding| config.channel_binding(binding));
    config
        .application_name(target.get(&["applicationname"]).unwrap_or("bscript"))
        .ssl_mode(mode);
    Ok(config)
}

pub(super) async fn connect(
    target: &Target,
    config: &Config,
    tls: MakeRustlsConnect,
) -> Result<Client> {
    let explain = |error: tokio_postgres::Error| {
        let why = cause(&error);
        let fault = cannot_connect(target, &why);
        match why.contains("certificate") {
            true => fault.hint("name the certificate of the server's authority with `sslrootcert=FILE`; `sslmode=require` encrypts without checking"),
            false => fault,
        }
    };
    let (client, connection) = config.connect(tls).await.map_err(explain)?;
    tokio::spawn(connection);
    let mut setup = SETUP.to_owned();
    if let Some(path) = target.get(&["searchpath", "currentschema"]) {
        setup += &format!(
            "; SELECT set_config('search_path', {}, false)",
            types::literal(&path.into())
        );
    }
    client.batch_execute(&setup).await.map_err(explain)?;
    Ok(client)
}
