use clap::{Args, FromArgMatches};
use jurat::Request;

use super::{Group, Groups};

fn groups(args: &[&str]) -> Vec<Group> {
    let command = Groups::augment_args(clap::Command::new("prove").no_binary_name(true));
    Groups::from_arg_matches(&command.try_get_matches_from(args).unwrap()).unwrap().0
}

fn request(group: &Group) -> Request {
    group.request(group.urls().unwrap()[0]).unwrap()
}

fn headers(request: &Request) -> Vec<String> {
    request.headers.iter().map(|(name, value)| format!("{name}: {value}")).collect()
}

#[test]
fn a_pasted_command_keeps_its_target_and_cookie() {
    let url = r"https://Bank.example:8443/a/../b%2fc?q='x'&ids\[\]=1%20é#top";
    let pasted = ["curl", url, "-H", "accept: text/html", "-H", "x-empty;", "-H", "User-Agent:"];
    let request =
        request(&groups(&[&pasted[..], &["-b", "id=YWJj==", "--compressed"]].concat())[0]);
    assert_eq!(request.method, "GET");
    assert_eq!(request.url, "https://bank.example:8443/a/../b%2fc?q='x'&ids[]=1%20%C3%A9");
    assert_eq!(headers(&request), ["accept: text/html", "x-empty: ", "Cookie: id=YWJj=="]);
}

#[test]
fn data_flags_join_in_order_and_imply_post() {
    let args = ["a.example", "--data-raw", "--@a", "--data-urlencode", "b=x&y z", "-d", "c=3"];
    let post = request(&groups(&args)[0]);
    assert_eq!((&*post.method, post.body.as_deref()), ("POST", Some(&b"--@a&b=x%26y+z&c=3"[..])));
    assert!(headers(&post).contains(&"Content-Type: application/x-www-form-urlencoded".into()));

    let get = request(&groups(&["-G", "u:p%40@a.example?x=1", "-d", "y=2"])[0]);
    assert_eq!((&*get.method, &*get.url, &get.body), ("GET", "https://a.example/?x=1&y=2", &None));
    assert_eq!(headers(&get)[0], "Authorization: Basic dTpwQA==");
}

#[test]
fn next_keeps_flags_and_selectors_apart() {
    let groups = groups(&[
        "--reveal",
        "$.a",
        "a.example/1",
        "-I",
        "--next",
        "a.example/2",
        "--next",
        "-XPUT",
        "a.example/3",
        "--json",
        "{}",
        "--reveal",
        "$.c",
    ]);
    let methods: Vec<_> = groups.iter().map(|group| request(group).method.clone()).collect();
    assert_eq!(methods, ["HEAD", "GET", "PUT"]);
    let reveals: Vec<_> = groups.iter().map(|group| group.values("reveal").unwrap()).collect();
    assert_eq!(reveals, [vec!["$.a"], vec![], vec!["$.c"]]);
}
