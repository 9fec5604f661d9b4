//! TLS as libpq's `sslmode` defines it.

use std::sync::Arc;

use bscript_metadata::{Files, Result, Target};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{
    WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::keywords::{self, choice, wrong};

pub(super) const MODE: &[&str] = &["sslmode"];
pub(super) const AUTHORITY: &[&str] = &["sslrootcert", "rootcertificate"];
pub(super) const CERTIFICATE: &[&str] = &["sslcert", "sslcertificate"];
const KEY: &[&str] = &["sslkey"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Check {
    Nothing,
    Authority,
    AuthorityAndName,
}

pub(super) fn read(target: &Target, files: &dyn Files) -> Result<(SslMode, MakeRustlsConnect)> {
    let modes: [(&[&str], _); 5] = [
        (&["disable"], (SslMode::Disable, Check::Nothing)),
        (&["prefer", "allow"], (SslMode::Prefer, Check::Nothing)),
        (&["require"], (SslMode::Require, Check::Nothing)),
        (
            &["verify-ca", "verifyca"],
            (SslMode::Require, Check::Authority),
        ),
        (
            &["verify-full", "verifyfull"],
            (SslMode::Require, Check::AuthorityAndName),
        ),
    ];
    let uses_system = target.get(AUTHORITY) == Some("system");
    let default = match keywords::flag(target, &["ssl"])? || uses_system {
        true => (SslMode::Require, Check::AuthorityAndName),
        false => (SslMode::Prefer, Check::Nothing),
    };
    let (mode, mut check) = choice(target, MODE, &modes)?.unwrap_or(default);
    let authority = if uses_system {
        None
    } else {
        keywords::file(target, AUTHORITY, files)?
    };
    if check == Check::Nothing && authority.is_some() {
        check = Check::Authority;
    }
    let trusted = match &authority {
        Some(pem) => certificates(pem)?,
        None if check == Check::Nothing => Vec::new(),
        None => rustls_native_certs::load_native_certs().certs,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.iter().cloned());
    let provider = Arc::new(aws_lc_rs::default_provider());
    let verifier = Verifier {
        check,
        roots,
        trusted,
        algorithms: provider.signature_verification_algorithms,
    };
    let unusable = |error: Error| wrong(format!("cannot set up TLS: {error}"));
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(unusable)?;
    let builder = builder
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let config = match keywords::file(target, CERTIFICATE, files)? {
        Some(own) => {
            let key = keywords::file(target, KEY, files)?;
            let key = PrivateKeyDer::from_pem_slice(key.as_ref().unwrap_or(&own))
                .map_err(|_| wrong("`sslkey` names no unencrypted PEM key"))?;
            builder
                .with_client_auth_cert(certificates(&own)?, key)
                .map_err(unusable)?
        }
        None => builder.with_no_client_auth(),
    };
    Ok((mode, MakeRustlsConnect::new(config)))
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let all: Option<Vec<_>> = CertificateDer::pem_slice_iter(pem)
        .map(|certificate| certificate.ok())
        .collect();
    all.filter(|all| !all.is_empty())
        .ok_or_else(|| wrong("a certificate file of the connection string is not in PEM form"))
}

#[derive(Debug)]
struct Verifier {
    check: Check,
    roots: RootCertStore,
    trusted: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verdict<T> = std::result::Result<T, Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        // A self-signed certificate that is itself the one trusted has no chain to follow.
        if self.check != Check::Nothing && !self.trusted.contains(own) {
            verify_server_cert_signed_by_trust_anchor(
                &ParsedCertificate::try_from(own)?,
                &self.roots,
                chain,
                now,
                self.algorithms.all,
            )?;
        }
        if self.check == Check::AuthorityAndName {
            verify_server_name(&ParsedCertificate::try_from(own)?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        self.if_checking(|| verify_tls12_signature(message, own, signed, &self.algorithms))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        self.if_checking(|| verify_tls13_signature(message, own, signed, &self.algorithms))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl Verifier {
    /// The signature of a certificate that nobody vouches for proves nothing, and the library cannot
    /// parse the version 1 certificates that many servers were set up with.
    fn if_checking(
        &self,
        verify: impl FnOnce() -> Verdict<HandshakeSignatureValid>,
    ) -> Verdict<HandshakeSignatureValid> {
        if self.check == Check::Nothing {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            verify()
        }
    }
}
