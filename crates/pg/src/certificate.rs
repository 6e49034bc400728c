//! What libpq accepts and the web's rules do not: certificates of version 1, one that is its own root, and a name that
//! stands only in the CN. PostgreSQL's manual has people make just these.

use rustls::pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, UnixTime};
use rustls::{CertificateError, Error};
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::{AnyRef, Decode, Encode, Reader, SliceReader};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::spki::AlgorithmIdentifierOwned;
use x509_cert::{TbsCertificate, Version};

type Algorithms<'a> = &'a [&'static dyn SignatureVerificationAlgorithm];

pub struct Certificate<'a> {
    der: &'a [u8],
    parsed: x509_cert::Certificate,
}

impl<'a> Certificate<'a> {
    pub fn parse(der: &'a CertificateDer) -> Result<Certificate<'a>, Error> {
        Ok(Certificate { der, parsed: Decode::from_der(der).map_err(|_| CertificateError::BadEncoding)? })
    }

    fn content(&self) -> &TbsCertificate {
        &self.parsed.tbs_certificate
    }

    pub fn is_version_1(&self) -> bool {
        self.content().version == Version::V1
    }

    pub fn has_signed(&self, message: &[u8], signature: &[u8], algorithms: Algorithms) -> bool {
        let key = &self.content().subject_public_key_info;
        let mut fitting = algorithms.iter().filter(|it| is_named(&key.algorithm, &it.public_key_alg_id()));
        fitting.any(|it| it.verify_signature(key.subject_public_key.raw_bytes(), message, signature).is_ok())
    }

    /// It is one of the roots, or has version 1 and is signed by one.
    pub fn is_vouched_for(&self, roots: &[CertificateDer], now: UnixTime, algorithms: Algorithms) -> bool {
        let own = &self.parsed.signature_algorithm;
        let algorithms: Vec<_> =
            algorithms.iter().copied().filter(|it| is_named(own, &it.signature_alg_id())).collect();
        let signed = AnyRef::from_der(self.der).and_then(|whole| SliceReader::new(whole.value())?.tlv_bytes());
        let has_issued = |root: &Certificate| {
            root.content().subject == self.content().issuer
                && signed.is_ok_and(|signed| root.has_signed(signed, self.parsed.signature.raw_bytes(), &algorithms))
        };
        let mut roots = roots.iter().flat_map(Certificate::parse).filter(|root| root.is_valid(now));
        self.is_valid(now) && roots.any(|root| root.der == self.der || (self.is_version_1() && has_issued(&root)))
    }

    fn is_valid(&self, now: UnixTime) -> bool {
        let [start, end] = [self.content().validity.not_before, self.content().validity.not_after];
        (start.to_unix_duration().as_secs()..=end.to_unix_duration().as_secs()).contains(&now.as_secs())
    }

    /// The CN counts only where there is no alternative name of the host's kind.
    pub fn has_common_name(&self, host: &ServerName) -> bool {
        let Ok(alternatives) = self.content().get::<SubjectAltName>() else { return false };
        let mut alternatives = alternatives.into_iter().flat_map(|(_, names)| names.0);
        let is_of_kind = |name| {
            matches!(
                (name, host),
                (GeneralName::DnsName(_), ServerName::DnsName(_))
                    | (GeneralName::IpAddress(_), ServerName::IpAddress(_))
            )
        };
        let name = self.content().subject.0.iter().flat_map(|part| part.0.iter()).find(|it| it.oid == COMMON_NAME);
        let Some(name) = name.and_then(|it| str::from_utf8(it.value.value()).ok()) else { return false };
        let host = host.to_str();
        let by_wildcard =
            name.strip_prefix("*.").zip(host.split_once('.')).is_some_and(|(a, (_, b))| a.eq_ignore_ascii_case(b));
        !alternatives.any(is_of_kind) && (name.eq_ignore_ascii_case(&host) || by_wildcard)
    }
}

/// rustls has an identifier without its outer tag.
fn is_named(identifier: &AlgorithmIdentifierOwned, content: &[u8]) -> bool {
    identifier.to_der().is_ok_and(|der| AnyRef::from_der(&der).is_ok_and(|it| it.value() == content))
}
