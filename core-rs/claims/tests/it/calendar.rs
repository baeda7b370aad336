//! Dates, instants and times in a format, against a calendar that counts its days one by one.

use jurat_claims::{CommitSpec, Encoding, Error, Notation, Op, Predicate};
use proptest::sample::select;

use crate::{
    commitments::Committer,
    harness::{Judge, for_all, html},
};

const OPS: [Op; 6] = [Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge];
const MONTHS: &str =
    "January February March April May June July August September October November December";

/// Year, month and day, from 1895 to 2105.
fn all_days() -> Vec<[usize; 3]> {
    let month_len = |year: usize, month| match month {
        2 if year.is_multiple_of(4) && year != 1900 && year != 2100 => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let months = (1895..=2105).flat_map(|year| (1..=12).map(move |month| (year, month)));
    months.flat_map(|(y, m)| (1..=month_len(y, m)).map(move |d| [y, m, d])).collect()
}

fn iso([year, month, day]: [usize; 3]) -> String {
    format!("{year}-{month:02}-{day:02}")
}

fn written(format: &str, [y, m, d]: [usize; 3]) -> String {
    let name = MONTHS.split(' ').nth(m - 1).unwrap();
    match format {
        "DD.MM.YYYY" => format!("{d:02}.{m:02}.{y}"),
        "MM/DD/YYYY" => format!("{m}/{d}/{y}"),
        "YYYY/MM/DD" => format!("{y}/{m:02}/{d:02}"),
        "YYYYMMDD" => format!("{y}{m:02}{d:02}"),
        "MMM D, YYYY" => format!("{} {d}, {y}", &name[..3]),
        "D MMM YYYY" => format!("{d}&nbsp;{name} {y}"),
        "DD-MMM-YYYY" => format!("{d:02}-{}-{y}", name[..3].to_uppercase()),
        _ => format!("{y}年{m}月{d}日"),
    }
}

fn settle(claim: &str, source: &str) -> Result<Option<String>, Error> {
    let settled = claim.parse::<Predicate>()?.settle(&Notation::Json, source.as_bytes())?;
    Ok(settled.format().map(ToString::to_string))
}

#[test]
fn dates_in_each_format_compare_as_days() {
    let days = all_days();
    let formats =
        "DD.MM.YYYY|MM/DD/YYYY|YYYY/MM/DD|YYYYMMDD|MMM D, YYYY|D MMM YYYY|DD-MMM-YYYY|YYYY年M月D日";
    for format in formats.split('|') {
        for_all(8, (400..days.len() - 400, select(&OPS[..])), |(at, op)| {
            let judge = Judge::new(&format!("{op} \"{}\" as {format}", iso(days[at])), &html());
            for other in (at - 400..at + 400).step_by(23).chain(at - 1..=at + 1) {
                assert_eq!(
                    judge.verdict(written(format, days[other])),
                    Ok(op.accepts(other.cmp(&at)))
                );
            }
        });
    }
}

#[test]
fn only_real_days_are_read_in_a_format() {
    let days = all_days();
    let judge = Judge::new(r#"> "1000-01-01" as DD.MM.YYYY"#, &Notation::Header);
    for year in [1900, 2000, 2023, 2024, 2100] {
        for (month, day) in
            (0..=13).flat_map(|month| [0, 1, 28, 29, 30, 31, 32].map(|day| (month, day)))
        {
            let is_real = days.binary_search(&[year, month, day]).is_ok();
            assert_eq!(judge.verdict(format!("{day:02}.{month:02}.{year}")).is_ok(), is_real);
        }
    }
    for broken in
        ["04.03.26", "04.03.20261", "104.03.2026", "04.03.2026 BC", "04.03.", "", "04/03/2026"]
    {
        assert_eq!(judge.verdict(broken).unwrap_err().code(), "date_format_mismatch");
    }
}

#[test]
fn instants_and_epochs_agree_with_a_count_of_days() {
    let days = all_days();
    let start = days.binary_search(&[1970, 1, 1]).unwrap() as i64;
    let text = |ms: i64, zone: i64| {
        let local = ms + zone * 60_000;
        let (day, ms) =
            (days[(start + local.div_euclid(86_400_000)) as usize], local.rem_euclid(86_400_000));
        let clock = format!(
            "{:02}:{:02}:{:02}.{:03}",
            ms / 3_600_000,
            ms / 60_000 % 60,
            ms / 1000 % 60,
            ms % 1000
        );
        let sign = if zone < 0 { '-' } else { '+' };
        format!("\"{}T{clock}{sign}{:02}:{:02}\"", iso(day), zone.abs() / 60, zone.abs() % 60)
    };
    let committers = ["YYYY-MM-DDTHH:mm:ssZ", "epoch-ms", "epoch"]
        .map(|it| Committer::new(Encoding::Moment { format: it.parse().unwrap() }, Notation::Json));
    let zones = select(vec![0, 60, -300, 345, -570, 840]);
    let range = -2_300_000_000_000..4_200_000_000_000i64;
    for_all(600, (range.clone(), zones.clone()), |(ms, zone)| {
        let sources = [text(ms, zone), format!("\"{ms}\""), format!("{ms}e-3")];
        for (committer, source) in committers.iter().zip(sources) {
            assert_eq!(committer.integer(&source), Ok((ms * 1_000_000).cast_unsigned() ^ 1 << 63));
        }
    });
    for_all(12, (range, zones, select(&OPS[..])), |(ms, zone, op)| {
        let day = ms.div_euclid(86_400_000);
        let date = format!("\"{}\"", iso(days[(start + day) as usize]));
        let judge =
            |bound: &str, format| Judge::new(&format!("{op} {bound}{format}"), &Notation::Json);
        let exact = [judge(&text(ms, -zone.min(60)), ""), judge(&text(ms, 0), " as epoch-ms")];
        let whole = [judge(&date, " as YYYY-MM-DDTHH:mm:ssZ"), judge(&date, " as epoch-ms")];
        let edges = [ms, day * 86_400_000, (day + 1) * 86_400_000];
        for other in edges.into_iter().flat_map(|edge| edge - 1..=edge + 1) {
            for (at, source) in [text(other, zone), other.to_string()].iter().enumerate() {
                assert_eq!(exact[at].verdict(source), Ok(op.accepts(other.cmp(&ms))));
                let by_day = other.div_euclid(86_400_000).cmp(&day);
                assert_eq!(whole[at].verdict(source), Ok(op.accepts(by_day)));
            }
        }
    });
}

#[test]
fn an_instant_needs_its_zone_and_an_epoch_its_unit() {
    let judge = Judge::new(r#"> "2026-03-04T09:15:00Z""#, &Notation::Header);
    for later in
        ["2026-03-04T09:15:00.000000001Z", "2026-03-04 09:15-0030", "9999-12-31T23:59:59-14:00"]
    {
        assert_eq!(judge.verdict(later), Ok(true));
    }
    assert_eq!(judge.verdict("0000-01-01T00:00+14"), Ok(false));
    for broken in [
        "2027-03-04T09:15:00",
        "2027-03-04",
        "2027-03-04T24:00Z",
        "2027-03-04T09:15.5Z",
        "2027-03-04T09:15:001Z",
    ] {
        assert!(judge.verdict(broken).is_err(), "{broken}");
    }
    let judge = Judge::new(r#"> "2026-01-01" as epoch"#, &Notation::Json);
    assert_eq!(judge.verdict("1772615700"), Ok(true));
    for broken in ["1772615700000", "null", r#""1772615700 ""#, r#""1772615700,""#] {
        assert!(judge.verdict(broken).is_err(), "{broken}");
    }
}

#[test]
fn times_of_day_compare_on_either_clock() {
    let judges = ["", " as h:mm A"].map(|it| Judge::new(&format!("< \"12:30\"{it}"), &html()));
    for (hour, minute) in (0..24).flat_map(|hour| [0, 29, 30, 59].map(|minute| (hour, minute))) {
        let (expected, half) =
            (Ok((hour, minute) < (12, 30)), if hour < 12 { "AM" } else { "p.m." });
        assert_eq!(judges[0].verdict(format!("{hour:02}:{minute:02}:59")), expected);
        let source = format!("{}:{minute:02}\u{202f}{half}", (hour + 11) % 12 + 1);
        assert_eq!(judges[1].verdict(&source), expected);
        assert!(judges[0].verdict(&source).is_err());
    }
}

#[test]
fn the_circuit_reads_exactly_the_dates_that_the_clear_reader_does() {
    let judge = Judge::new(r#"> "1999-01-01" as ddd, Do MMM YYYY H:mm Z"#, &Notation::Header);
    let soup = r"(Mon|mond|Monday|Mon\.), [0-3]?[019](st|th|t) (Sep|Sept\.|septem|May|Feb) 200?0 [012]?[04]:[056]0(:[056]9)?(\.[09]{0,10})? ?(Z|GMT|\+01|-01:3|\+0130)";
    let passed = std::cell::Cell::new(0);
    for_all(4000, soup, |text| {
        passed.set(passed.get() + u32::from(judge.verdict(text) == Ok(true)))
    });
    assert!(passed.get() > 20);
}

#[test]
fn an_inferred_format_tells_nothing_of_the_day() {
    let (days, claim) = (all_days(), r#"> "1000-01-01""#.parse::<Predicate>().unwrap());
    for_all(12, 0..days.len(), |at| {
        let settled = |format| claim.settle(&html(), written(format, days[at]).as_bytes());
        for format in ["DD.MM.YYYY", "YYYY/MM/DD", "MMM D, YYYY", "D MMM YYYY", "DD-MMM-YYYY"] {
            assert_eq!(settled(format).unwrap().format().unwrap().to_string(), format);
        }
        assert!(
            settled("MM/DD/YYYY")
                .unwrap_err()
                .to_string()
                .contains("`as DD/MM/YYYY` or `as MM/DD/YYYY`")
        );
    });
    for (claim, source, format) in [
        (r#">= "2026-01-01""#, "1772615700000", Ok("epoch-ms")),
        (r#">= "2026-01-01""#, "1772615700", Ok("epoch")),
        (r#"<= "2027-01-01""#, "1772615700000", Err("ambiguous_date")),
        (r#">= "1960-01-01""#, "1772615700", Err("ambiguous_date")),
        (r#">= "2026-01-01""#, r#""14/03/2026""#, Err("ambiguous_date")),
        (
            r#"< "2027-01-01T00:00Z""#,
            r#""Wed, 04 Mar 2026 09:15:00 GMT""#,
            Ok("ddd, D MMM YYYY HH:mm Z"),
        ),
        (r#"< "2027-01-01T00:00Z""#, r#""04.03.2026 09:15""#, Err("wrong_value_type")),
        (r#"< "12:00""#, r#""9:15 AM""#, Ok("h:mm A")),
    ] {
        assert_eq!(settle(claim, source).map_err(|it| it.code()), format.map(|it| Some(it.into())));
    }
}

#[test]
fn a_committed_moment_opens_and_ranges_as_its_claims_hold() {
    for (named, source, opened, bounds) in [
        ("date", r#""4 May 2026""#, "2026-05-04", &["2026-05-03", "2026-05-04", "2026-05-05"][..]),
        (
            "epoch-ms",
            "-1",
            "1969-12-31T23:59:59.999Z",
            &["1969-12-31", "1970-01-01", "1969-12-31T23:59:59.999Z"],
        ),
        (
            "instant",
            r#""2026-03-04T01:00+01:00""#,
            "2026-03-04T00:00:00Z",
            &["2026-03-03", "2026-03-04"],
        ),
        ("time", r#""9:15 PM""#, "21:15", &["21:15", "21:15:01"]),
    ] {
        let spec: CommitSpec = format!("$.a as {named}").parse().unwrap();
        let encoding = spec.settle(&Notation::Json, source.as_bytes()).unwrap();
        let value = encoding.read(&Notation::Json, source.as_bytes()).unwrap();
        assert_eq!(value.to_string(), opened);
        let limb = Committer::new(encoding.clone(), Notation::Json).integer(source).unwrap();
        for (op, bound) in OPS
            .iter()
            .filter(|op| **op != Op::Ne)
            .flat_map(|op| bounds.iter().map(move |it| (op, it)))
        {
            let claim = format!("{op} \"{bound}\"").parse().unwrap();
            assert_eq!(
                encoding.limb_range(&claim).unwrap().contains(&limb),
                claim.holds_of(&value)
            );
        }
    }
    let format = "YYYY-MM-DDTHH:mmZ".parse().unwrap();
    assert!(
        Committer::new(Encoding::Moment { format }, html()).integer("2263-01-01T00:00Z").is_err()
    );
}
