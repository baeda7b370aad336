//! What to ask and what to disclose, from flags or from a template.

use std::collections::{BTreeMap, BTreeSet};

use jurat::{Plan, Request, Selection};
use jurat_attestation::{RequestTemplate, Template};

use super::identity;
use crate::curl::Group;
use crate::failure::Failure;

/// A plan of at least one request.
pub fn from_flags(groups: &[Group]) -> Result<Plan, Failure> {
    let mut plan = Plan::default();
    for group in groups {
        if group.site()?.is_some() {
            return Err(Failure::usage("--site goes with a template, and in place of the URLs"));
        }
        let urls = group.urls()?;
        if urls.is_empty() {
            return Err(Failure::usage(match groups.len() {
                1 => "give the URL to prove, or --template or --request; see --help",
                _ => "each request before and after --next needs a URL",
            }));
        }
        let list =
            |flag| Ok::<_, Failure>(group.values(flag)?.into_iter().map(String::from).collect());
        for url in urls {
            plan.requests.push(group.request(url)?);
            let mut selection = Selection::default();
            [selection.reveal, selection.claims, selection.commit, selection.hide] =
                [list("reveal")?, list("claim")?, list("commit")?, list("hide")?];
            [selection.pseudonyms, selection.ties] = [list("pseudonym")?, list("tie")?];
            selection.statuses = group.statuses()?;
            plan.selections.push(selection);
        }
    }
    Ok(plan)
}

/// The user's own requests if they gave URLs, or else the template's with the user's headers. The
/// job's template does the rest.
pub fn from_template(
    template: &Template,
    groups: &[Group],
    inputs: &[String],
) -> Result<Plan, Failure> {
    if groups.iter().any(Group::has_selectors) {
        return Err(Failure::usage(
            "the template says what to disclose; leave out --reveal, --claim, --commit, --pseudonym, --tie, --hide and --status",
        ));
    }
    let wanted = template.requests();
    identity::keep_logins_apart(template, groups)?;
    let requests = match groups.iter().any(Group::has_urls) {
        false => {
            let unknown = identity::to_look_up(template, groups, inputs);
            let given = parse_inputs(wanted, inputs)?;
            let request = |one: &RequestTemplate| {
                // The tie's name holds the place of a value that is yet to be looked up.
                let mut inputs = given.clone();
                let open = one.tied().filter(|(name, _)| unknown.iter().any(|it| it == name));
                inputs.extend(open.map(|(name, selector)| (selector.to_string(), name.into())));
                build(one, identity::group_for(groups, one.site())?, &inputs)
            };
            wanted.iter().map(request).collect::<Result<_, _>>()?
        }
        true if inputs.is_empty() => from_flags(groups)?.requests,
        true => return Err(Failure::usage("give either the URL or --input, not both")),
    };
    if requests.len() != wanted.len() {
        let (given, wanted) = (requests.len(), wanted.len());
        return Err(Failure::usage(format!("the template needs {wanted} URLs, not {given}")));
    }
    Ok(Plan::new(requests, Vec::new()))
}

/// For a hidden site: the user's own URL may be at any site that the template lists.
pub fn at_own_site(
    template: &Template,
    groups: &[Group],
    inputs: &[String],
) -> Result<Plan, Failure> {
    // The template's own site is its author's choice, and so no secret from them.
    if !groups.first().is_some_and(Group::has_urls) {
        return Err(Failure::usage("--hide-among needs the URL at your own site"));
    }
    from_template(template, groups, inputs)
}

/// Leaves out Origin if all requests only read, since they need none. A site echoes it in a header
/// whose length would tell which site it is. Returns whether there was one.
pub fn leave_out_origin(plan: &mut Plan) -> bool {
    if !plan.requests.iter().all(|request| matches!(&*request.method, "GET" | "HEAD")) {
        return false;
    }
    let removed = plan.requests.iter_mut().map(|request| {
        request.headers.extract_if(.., |(name, _)| name.eq_ignore_ascii_case("origin")).count()
    });
    removed.sum::<usize>() > 0
}

fn parse_inputs(
    wanted: &[RequestTemplate],
    given: &[String],
) -> Result<BTreeMap<String, String>, Failure> {
    let names: Vec<String> = wanted.iter().flat_map(RequestTemplate::inputs).collect();
    // A name may hold `=` itself, so it is matched and not split off.
    let pair = |text: &String| {
        let value_for = |name: &String| text.strip_prefix(name)?.strip_prefix('=');
        let pair = names.iter().find_map(|name| Some((name.clone(), value_for(name)?.to_owned())));
        pair.ok_or_else(|| match names.is_empty() {
            true => Failure::usage("the template takes no --input"),
            false => Failure::usage(format!("--input takes NAME=VALUE for {}", names.join(", "))),
        })
    };
    let mut inputs = BTreeMap::new();
    for text in given {
        let (name, value) = pair(text)?;
        // Rule P13: an input may be a token or a password.
        let takers = wanted.iter().filter(|request| request.inputs().contains(&name));
        if name != "port" && takers.map(RequestTemplate::site).collect::<BTreeSet<_>>().len() > 1 {
            return Err(Failure::usage(format!(
                "several hosts take {name}, and --input would send one value to all; give the URLs"
            )));
        }
        if inputs.insert(name.clone(), value).is_some() {
            return Err(Failure::usage(format!("--input gives {name} twice; keep one")));
        }
    }
    inputs.entry("port".into()).or_insert("443".into());
    match wanted.iter().flat_map(identity::untied_inputs).find(|name| !inputs.contains_key(name)) {
        Some(name) => Err(Failure::usage(format!("give the URL, or --input '{name}=VALUE'"))),
        None => Ok(inputs),
    }
}

fn build(
    wanted: &RequestTemplate,
    group: &Group,
    inputs: &BTreeMap<String, String>,
) -> Result<Request, Failure> {
    let mut request = group.request(&wanted.url(inputs).map_err(Failure::wrong_input)?)?;
    if let Some(method) = group.method()?.filter(|method| *method != wanted.method()) {
        let message = format!("the template's method is {}, not {method}", wanted.method());
        return Err(Failure::usage(message));
    }
    request.method = wanted.method().into();
    let fills_body =
        |name: &String| name.starts_with("request:body") || name.starts_with("request:form:");
    if request.body.is_none() {
        request.body = wanted.body(inputs).map_err(Failure::wrong_input)?.map(String::into_bytes);
    } else if wanted.inputs().iter().any(fills_body) {
        return Err(Failure::usage("give either the URL with its body, or --input, not both"));
    }
    Ok(request)
}
