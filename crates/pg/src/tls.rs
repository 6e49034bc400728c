//! Whom a connection trusts, with the meanings that libpq gives to `sslmode`.

use crate::Error;
use crate::certificate::Certificate;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use std::sync::Arc;
use tokio_postgres_rustls::MakeRustlsConnect;

#[derive(Clone)]
pub enum Trust {
    /// `prefer` and `require` encrypt, and do not ask who is at the other end.
    Anyone,
    System,
    Roots {
        file: String,
        checks_name: bool,
    },
}

pub fn connector(trust: &Trust) -> Result<MakeRustlsConnect, Error> {
    #[allow(deprecated, reason = "the same provider as the HTTP client's")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let algorithms = provider.signature_verification_algorithms;
    let refusal = |error: rustls::Error| Error::Tls(error.to_string());
    let verifier: Arc<dyn ServerCertVerifier> = match trust {
        Trust::System => Arc::new(rustls_platform_verifier::Verifier::new(provider.clone()).map_err(refusal)?),
        Trust::Anyone => Arc::new(Verifier { roots: None, checks_name: false, algorithms }),
        Trust::Roots { file, checks_name } => {
            Arc::new(Verifier { roots: Some(read_roots(file)?), checks_name: *checks_name, algorithms })
        }
    };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().map_err(refusal)?;
    Ok(MakeRustlsConnect::new(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth()))
}

fn read_roots(file: &str) -> Result<Roots, Error> {
    let certificates = CertificateDer::pem_file_iter(file).map_err(|error| Error::Tls(format!("{file}: {error}")))?;
    let mut roots = Roots { store: RootCertStore::empty(), certificates: certificates.flatten().collect() };
    roots.store.add_parsable_certificates(roots.certificates.iter().cloned());
    if roots.store.is_empty() { Err(Error::Tls(format!("{file} holds no certificate in PEM form"))) } else { Ok(roots) }
}

#[derive(Debug)]
struct Roots {
    store: RootCertStore,
    certificates: Vec<CertificateDer<'static>>,
}

#[derive(Debug)]
struct Verifier {
    roots: Option<Roots>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    /// `None` for any other version, which rustls can read itself.
    fn verify_version_1(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Option<Result<HandshakeSignatureValid, rustls::Error>> {
        let certificate = Certificate::parse(certificate).ok().filter(Certificate::is_version_1)?;
        let (_, algorithms) = self.algorithms.mapping.iter().find(|(scheme, _)| *scheme == signature.scheme)?;
        let is_signed = certificate.has_signed(message, signature.signature(), algorithms);
        Some(is_signed.then(HandshakeSignatureValid::assertion).ok_or(CertificateError::BadSignature.into()))
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let (own, all) = (Certificate::parse(certificate), self.algorithms.all);
            let parsed = ParsedCertificate::try_from(certificate);
            let parsed = || parsed.as_ref().map_err(Clone::clone);
            if !own.as_ref().is_ok_and(|it| it.is_vouched_for(&roots.certificates, now, all)) {
                verify_server_cert_signed_by_trust_anchor(parsed()?, &roots.store, intermediates, now, all)?;
            }
            if self.checks_name && !own.is_ok_and(|it| it.has_common_name(name)) {
                verify_server_name(parsed().map_err(|_| CertificateError::NotValidForName)?, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.verify_version_1(message, certificate, signature)
            .unwrap_or_else(|| verify_tls12_signature(message, certificate, signature, &self.algorithms))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.verify_version_1(message, certificate, signature)
            .unwrap_or_else(|| verify_tls13_signature(message, certificate, signature, &self.algorithms))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
