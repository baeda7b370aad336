//! Finds the credentials of several requests. They are proven equal, so that one user's name cannot stand
//! beside another's balance.

use std::collections::BTreeMap;
use std::ops::Range;

use jurat_attestation::is_credential_header;
use jurat_content::{Header, Part, SentRequest};

/// Where each credential lies in every request. The credentials are the same if, for each of them, all
/// those ranges hold the same bytes.
///
/// `None` if there is one request only, or if names, counts or lengths already differ.
pub fn credential_ranges(requests: &[SentRequest]) -> Option<Vec<Vec<Range<usize>>>> {
    if requests.len() < 2 {
        return None;
    }
    // Gateways in the CGI tradition read `_` as `-`, so the order of such spellings counts too.
    let mut by_name: BTreeMap<String, Vec<Vec<&Header>>> = BTreeMap::new();
    for (index, request) in requests.iter().enumerate() {
        for header in request.headers.0.iter().filter(|header| is_credential_header(header.name)) {
            let name = header.name.to_ascii_lowercase().replace('_', "-");
            by_name.entry(name).or_insert_with(|| vec![Vec::new(); requests.len()])[index]
                .push(header);
        }
    }

    let mut credentials = Vec::new();
    for (name, lists) in &by_name {
        // Any other header that is open in all requests is attested, for a template to judge.
        let is_hidden = lists.iter().flatten().any(|header| header.value == Part::Hidden);
        if !is_hidden && !matches!(name.as_str(), "cookie" | "authorization") {
            continue;
        }
        if lists.iter().any(|list| list.len() != lists[0].len()) {
            return None;
        }
        for (place, first) in lists[0].iter().enumerate() {
            let range_if_alike = |list: &Vec<&Header>| {
                let Header { name, range, .. } = list[place];
                (name.eq_ignore_ascii_case(first.name) && range.len() == first.range.len())
                    .then(|| range.clone())
            };
            credentials.push(lists.iter().map(range_if_alike).collect::<Option<_>>()?);
        }
    }
    Some(credentials)
}
