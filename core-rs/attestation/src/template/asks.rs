//! What a template asks for, in words.

use super::RequestTemplate;
use crate::Field;
use crate::sentence::{Said, Sentence};

impl RequestTemplate {
    /// A sentence for each field, claim, commitment, pseudonym and tie, with the asker's label.
    pub fn asks(&self) -> Vec<Sentence> {
        let fixed: Vec<Field> = self.fields.iter().filter_map(|rule| rule.fixed()).collect();
        let named = |kind, selector: String, label: &Option<String>| {
            Said::Named(kind, &selector).asked(&fixed, label.as_deref())
        };
        let fields = self.fields.iter().map(|rule| match rule.fixed() {
            Some(field) => Said::Shown(&field).asked(&fixed, rule.label.as_deref()),
            None => named("shown", rule.selector.to_string(), &rule.label),
        });
        let claims = self.claims.iter();
        let claims = claims.map(|it| Said::Proven(&it.claim()).asked(&fixed, it.label.as_deref()));
        let sealed = self.commitments.iter();
        let sealed = sealed.map(|it| named("sealed", it.selector.to_string(), &it.label));
        let pseudonyms = self.pseudonyms.iter();
        let pseudonyms = pseudonyms.map(|it| named("pseudonym", it.selector.to_string(), &None));
        let ties = self.ties.iter().map(|it| named("tied", it.selector.to_string(), &None));
        fields.chain(claims).chain(sealed).chain(pseudonyms).chain(ties).collect()
    }
}
