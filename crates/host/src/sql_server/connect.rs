//! Reaching a server and logging in.

use bscript_metadata::{Result, Target};
use bscript_source::Fault;
use tiberius::error::Error;
use tiberius::{AuthMethod, Config, EncryptionLevel, SqlBrowser};
use tokio::net::TcpStream;

use super::prelogin::Transport;
use super::settings::{Address, CERTIFICATE_HOST, Encryption, Settings};
use crate::blocking::cannot_connect;

pub(super) type Client = tiberius::Client<Transport>;

/// Azure's gateway redirects once, and a read-only replica may add another.
const REDIRECTS: usize = 5;

/// `authority` is a certificate to trust beside the system's.
pub(super) async fn connect(
    target: &Target,
    settings: &Settings,
    authority: Option<&[u8]>,
) -> Result<Client> {
    let mut address = settings.address.clone();
    for _ in 0..=REDIRECTS {
        match negotiate(target, settings, authority, &address).await {
            Err(Error::Routing { host, port }) => {
                address = Address::parse(&format!("{host},{port}"))?
            }
            outcome => return outcome.map_err(|error| explain(target, &address, &error)),
        }
    }
    Err(cannot_connect(
        target,
        format!("it redirected more than {REDIRECTS} times"),
    ))
}

/// Where encryption is optional, a certificate is checked only if the server insists on encryption,
/// which shows only when the client offers none beyond the login. With nothing to check, it is safer
/// to offer all. Some servers hang up on one offer and take the other, which is no weaker.
async fn negotiate(
    target: &Target,
    settings: &Settings,
    authority: Option<&[u8]>,
    address: &Address,
) -> tiberius::Result<Client> {
    let mut encrypts_all = !settings.checks_certificate;
    let mut is_first = true;
    loop {
        let mut config = config(target, settings, address);
        let socket = TcpStream::connect_named(&config).await?;
        config.port(socket.peer_addr()?.port());
        let mut transport = Transport::new(socket);
        let has_token = matches!(settings.login, AuthMethod::AADToken(_));
        let level = match settings.encryption {
            Encryption::Strict => EncryptionLevel::Strict,
            Encryption::Mandatory => EncryptionLevel::Required,
            Encryption::Optional => transport.offer(encrypts_all, has_token).await?,
        };
        config.encryption(level);
        let is_declined = matches!(level, EncryptionLevel::Off | EncryptionLevel::NotSupported);
        match authority {
            _ if is_declined || !settings.checks_certificate || !is_first && encrypts_all => {
                config.trust_cert()
            }
            Some(authority) => config.trust_cert_ca_bundle(authority),
            None => {}
        }
        match Client::connect(config, transport).await {
            Err(Error::Io { .. } | Error::Tls(_)) if is_declined && is_first => {
                (encrypts_all, is_first) = (!encrypts_all, false)
            }
            outcome => return outcome,
        }
    }
}

fn config(target: &Target, settings: &Settings, address: &Address) -> Config {
    let mut config = Config::new();
    config.host(&address.host);
    address.port.inspect(|port| config.port(*port));
    address
        .instance
        .as_ref()
        .inspect(|name| config.instance_name(name));
    target.database().inspect(|name| config.database(name));
    target
        .get(CERTIFICATE_HOST)
        .inspect(|name| config.hostname_in_certificate(name));
    config.application_name(target.get(&["applicationname", "app"]).unwrap_or("bscript"));
    config.authentication(settings.login.clone());
    config.readonly(settings.is_read_only);
    config.multi_subnet_failover(settings.tries_all_addresses);
    // The caller times the whole login, and each whole query.
    config.handshake_timeout(None);
    config.command_timeout(None);

    config
}

fn explain(target: &Target, address: &Address, error: &Error) -> Fault {
    let why = match error {
        Error::Server(refusal) => return cannot_connect(target, refusal.message()),
        Error::Io { message, .. } | Error::Tls(message) => message.clone(),
        Error::Protocol(message) | Error::Conversion(message) => message.to_string(),
        other => other.to_string(),
    };
    let fault = cannot_connect(target, &why);
    if why.contains("certificate") {
        fault.hint("name the certificate of the server or its authority with `Server Certificate=FILE`, and another name in it with `Host Name In Certificate=NAME`")
            .hint("on a network that you trust, `Trust Server Certificate=True` skips the check")
    } else if why.contains("encryption level") {
        fault.hint("the string or its provider asks for encryption, which the server does not offer; `Encrypt=Optional` does without")
    } else if address.instance.is_some() {
        fault.hint("a named instance is found through SQL Server Browser, on UDP port 1434; `host,port` needs no browser")
    } else if why.contains("refused") {
        fault.hint("check that the server runs, and that TCP/IP is among its enabled protocols")
    } else {
        fault
    }
}
