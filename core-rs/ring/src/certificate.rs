//! The few things that a ring reads from a certificate. Nothing here validates one.

use der::asn1::AnyRef;
use der::{Decode, Reader, SliceReader, Tag, TagNumber, Tagged};
use rustls_pki_types::CertificateDer;
use webpki::EndEntityCert;

const EXTENSIONS: Tag = Tag::ContextSpecific { constructed: true, number: TagNumber(3) };
/// 2.5.29.19
const BASIC_CONSTRAINTS: &[u8] = &[0x55, 0x1d, 0x13];

fn read<T>(der: &[u8], get: impl FnOnce(&EndEntityCert<'_>) -> Option<T>) -> Option<T> {
    get(&EndEntityCert::try_from(&CertificateDer::from(der)).ok()?)
}

/// The SubjectPublicKeyInfo.
pub(crate) fn public_key(der: &[u8]) -> Option<Vec<u8>> {
    read(der, |certificate| Some(certificate.subject_public_key_info().to_vec()))
}

pub(crate) fn subject(der: &[u8]) -> Option<Vec<u8>> {
    read(der, |certificate| Some(certificate.subject().to_vec()))
}

/// The first DNS name that is not a wildcard.
pub(crate) fn first_name(der: &[u8]) -> Option<String> {
    read(der, |certificate| {
        certificate.valid_dns_names().find(|name| !name.starts_with('*')).map(String::from)
    })
}

/// `None` if it is no certificate. webpki does not tell this.
pub(crate) fn is_ca(der: &[u8]) -> Option<bool> {
    let [signed, _algorithm, _signature] = sequence(der)?[..] else { return None };
    let fields = elements(signed.value())?;
    // Only old roots have no extensions.
    let Some(list) = fields.iter().find(|field| field.tag() == EXTENSIONS) else {
        return Some(true);
    };
    for extension in sequence(list.value())? {
        if let [id, .., value] = elements(extension.value())?[..]
            && id.value() == BASIC_CONSTRAINTS
        {
            let flag = sequence(value.value())?.first().map(|flag| flag.decode_as::<bool>());
            return Some(matches!(flag, Some(Ok(true))));
        }
    }
    Some(false)
}

/// The elements of a DER sequence.
pub(crate) fn sequence(der: &[u8]) -> Option<Vec<AnyRef<'_>>> {
    elements(AnyRef::from_der(der).ok().filter(|any| any.tag() == Tag::Sequence)?.value())
}

fn elements(content: &[u8]) -> Option<Vec<AnyRef<'_>>> {
    let mut reader = SliceReader::new(content).ok()?;
    std::iter::from_fn(|| (!reader.is_finished()).then(|| reader.decode().ok())).collect()
}
