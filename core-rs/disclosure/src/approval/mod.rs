//! Finds the parts of a preview that the user must approve before the verifier sees them.

mod ordinary;
mod site_name;

use std::collections::BTreeSet;

use jurat_attestation::{BodyPart, Exchange};
use jurat_claims::selectors::Selector;

pub(crate) use self::ordinary::is_reason;
use crate::headers::is_always_open;
use crate::{Exposure, Preview, Selection, Unasked};

impl Preview {
    /// Whether a user who approved this has approved `actual` too: the same request, status, values,
    /// opened text and tags, and no new mention of a hidden site. Lengths, offsets and the names of response
    /// headers may differ.
    pub fn covers(&self, actual: &Self) -> bool {
        let same_exchange = |(a, b): (&Exchange, &Exchange)| {
            (&a.request, a.response.status, &a.fields, &a.claims, &a.commitments)
                == (&b.request, b.response.status, &b.fields, &b.claims, &b.commitments)
                && (&a.pseudonyms, &a.ties) == (&b.pseudonyms, &b.ties)
                && telling_headers(b).is_subset(&telling_headers(a))
        };
        let same_exposure = |(a, b): (&Exposure, &Exposure)| {
            let mut with_values = b.other_names.iter().filter(|line| line.contains(':'));
            let page = |it: &Exposure| it.page.clone().map(|page| (page.tags, page.tests));
            a.open_text() == b.open_text()
                && page(a) == page(b)
                && with_values.all(|line| a.other_names.contains(line))
        };
        self.exchanges.len() == actual.exchanges.len()
            && self.exchanges.iter().zip(&actual.exchanges).all(same_exchange)
            && self.exposure.len() == actual.exposure.len()
            && self.exposure.iter().zip(&actual.exposure).all(same_exposure)
            && actual.site_mentions().is_subset(&self.site_mentions())
    }

    /// What is open beyond the `selections`. `expected_types` holds each response's Content-Type
    /// where a template states it. `ring` is empty unless `site` is hidden in it.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn find_unasked(
        &self,
        selections: &[Selection],
        expected_types: &[Option<&str>],
        site: &str,
        ring: &[String],
    ) -> Vec<Unasked> {
        let mut found = Vec::new();
        let mut note = |kind: &str, text: &str| {
            let entry = Unasked { kind: kind.into(), text: text.into() };
            if !found.contains(&entry) {
                found.push(entry);
            }
        };
        if !ring.is_empty() {
            let mentions = site_name::mentions(self, site, ring);
            mentions.iter().for_each(|text| note(Unasked::SITE_NAME, text));
        }
        for (index, (exchange, selection)) in self.exchanges.iter().zip(selections).enumerate() {
            let expected = expected_types.get(index).copied().flatten();
            let is_revealed = |name: &str| {
                let own = format!("header:{name}").parse();
                selection.reveals(&Selector::AllHeaders)
                    || own.is_ok_and(|own| selection.reveals(&own))
            };
            for (name, value) in open_headers(exchange) {
                if is_always_open(&name)
                    && !ordinary::unusual_parts(&name, value, expected).is_empty()
                    && !is_revealed(&name)
                {
                    note(&name, value);
                }
            }
        }
        found
    }

    /// In lower case, since a browser reports the names of headers so.
    fn site_mentions(&self) -> BTreeSet<String> {
        let mentions = self.unasked.iter().filter(|entry| entry.kind == Unasked::SITE_NAME);
        mentions.map(|entry| entry.text.to_lowercase()).collect()
    }
}

/// The headers of a response whose values show, with names in lower case.
fn open_headers(exchange: &Exchange) -> impl Iterator<Item = (String, &str)> {
    exchange.response.headers.iter().filter_map(|(name, value)| {
        Some((name.to_ascii_lowercase(), value.as_deref().filter(|value| !value.is_empty())?))
    })
}

/// Those that need approval. Of a header that is always open, only the unusual parts count.
fn telling_headers(exchange: &Exchange) -> BTreeSet<(String, String)> {
    let telling = open_headers(exchange).flat_map(|(name, value)| {
        let parts = match is_always_open(&name) {
            true => ordinary::unusual_parts(&name, value, None),
            false => vec![value.into()],
        };
        parts.into_iter().map(move |part| (name.clone(), part))
    });
    telling.collect()
}

impl Exposure {
    fn open_text(&self) -> String {
        self.body
            .iter()
            .filter_map(
                |part| if let BodyPart::Open(text) = part { Some(text.as_str()) } else { None },
            )
            .collect()
    }
}
