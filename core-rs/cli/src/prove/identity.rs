//! Pseudonyms, ties and several hosts on the command line.

use std::collections::{BTreeMap, BTreeSet};

use jurat::Plan;
use jurat_attestation::{RequestTemplate, Template, printable};

use crate::curl::{Group, parse_url};
use crate::failure::Failure;

/// What the user is told of a proof that has a pseudonym.
pub const PSEUDONYM_NOTICE: &str = "The audience gets a pseudonym, by which it can recognise you \
    again. It cannot find the value behind it, but the verifier can test guesses of that value.";

pub fn has_pseudonym(plan: &Plan) -> bool {
    plan.selections.iter().any(|selection| !selection.pseudonyms.is_empty())
}

/// A tie that stands alone proves nothing, so its name is probably misspelt.
pub fn refuse_lone_ties(plan: &Plan) -> Result<(), Failure> {
    let mut places: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (index, selection) in plan.selections.iter().enumerate() {
        for (name, selector) in selection.ties.iter().filter_map(|tie| tie.split_once('=')) {
            places.entry(name).or_default().insert((index, selector));
        }
    }
    match places.iter().find(|(_, places)| places.len() < 2) {
        Some((name, _)) => Err(Failure::usage(format!(
            "only one --tie has the name {}; give NAME=SELECTOR for each of the equal values",
            printable(name)
        ))),
        None => Ok(()),
    }
}

/// The names of the ties whose values the user has left to be looked up. Only a template's own URLs
/// have any.
pub fn to_look_up(template: &Template, groups: &[Group], inputs: &[String]) -> Vec<String> {
    if groups.iter().any(Group::has_urls) {
        return Vec::new();
    }
    let for_others: Vec<_> = template.requests().iter().flat_map(untied_inputs).collect();
    let is_given = |input: String| {
        !for_others.contains(&input) && inputs.iter().any(|it| it.starts_with(&format!("{input}=")))
    };
    let ties = template.requests().iter().flat_map(RequestTemplate::tied);
    let open =
        ties.filter(|(_, selector)| selector.is_request() && !is_given(selector.to_string()));
    open.map(|(name, _)| name.to_owned()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The inputs that only the user can supply.
pub fn untied_inputs(wanted: &RequestTemplate) -> Vec<String> {
    let is_tied = |input: &String| input.parse().is_ok_and(|selector| wanted.is_tied(&selector));
    wanted.inputs().into_iter().filter(|input| !is_tied(input)).collect()
}

/// What the user is told before a value is looked up.
pub fn look_up_notice(names: &[String]) -> String {
    format!(
        "The value of {} is looked up first. That request goes to the site without the verifier.",
        names.join(" and ")
    )
}

/// Rule P13: the flags for `site`, which are those after its `--site`, or else those for all hosts.
pub fn group_for<'a>(groups: &'a [Group], site: &str) -> Result<&'a Group, Failure> {
    for wanted in [Some(site), None] {
        let is_wanted = |group: &&Group| group.site().is_ok_and(|own| own == wanted);
        match groups.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
            [] => {}
            [group] => return Ok(group),
            _ => return Err(Failure::usage("give each --next a URL, or a --site of its own")),
        }
    }
    Err(Failure::usage(format!("the template also asks {site}; add --next --site {site}")))
}

/// Rule P13: refuses flags that would take one host's login to another.
pub fn keep_logins_apart(template: &Template, groups: &[Group]) -> Result<(), Failure> {
    let hosts = template.hosts();
    for group in groups {
        let urls = group.urls()?.into_iter().map(|url| Ok(parse_url(url)?.0.origin()));
        let origins = urls.collect::<Result<Vec<_>, Failure>>()?;
        let reaches_several = match (group.site()?, origins.first()) {
            (Some(site), _) if !hosts.contains(&site) => {
                let message = format!("--site takes a host of the template: {}", hosts.join(", "));
                return Err(Failure::usage(message));
            }
            (Some(_), _) => false,
            (None, Some(first)) => origins.iter().any(|origin| origin != first),
            (None, None) => true,
        };
        if hosts.len() > 1 && reaches_several && group.may_log_in() {
            return Err(Failure::usage(format!(
                "the template names several hosts, and a login goes only to its own. Write \
                 --site {} FLAGS --next --site {} FLAGS",
                hosts[0], hosts[1]
            )));
        }
    }
    Ok(())
}
