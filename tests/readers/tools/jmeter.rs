//! JMeter's requests, their parts and their transactions.

use crate::reading::*;
use crate::support::assert_has;

const HEADER: &str = "timeStamp,elapsed,label,responseMessage,threadName,success\n";

fn transaction(stamp: u32, elapsed: u32) -> String {
    format!("{stamp},{elapsed},Visit,\"Number of samples in transaction : 2, number of failing samples : 0\",t1,true\n")
}

fn times_of(rows: &[&str]) -> Vec<f64> {
    times(&study(&[("j.jtl", HEADER.to_owned() + &rows.concat())]))
}

#[test]
fn no_time_counts_twice() {
    let rows = "1000,50,Home,OK,t1,true\n1001,9,Home-0,OK,t2,true\n1000,20,Home-0,OK,t1,true\n\
                1020,30,Home-1-0,OK,t1,true\n1060,10,Home-2,OK,t1,true\n";
    let study = study(&[("j.jtl", [HEADER, rows, &transaction(1000, 70)].concat())]);
    assert_eq!(times(&study), [50.0, 9.0, 10.0]);
    assert_eq!(left_out(&study), [Some(7), Some(4)]);
}

#[test]
fn a_sampler_that_follows_another_is_no_part_of_it_whatever_its_name() {
    assert_eq!(times_of(&["1000,50,page,OK,t1,true\n", "1050,40,page-2,OK,t1,true\n"]), [50.0, 40.0]);
    assert_eq!(times_of(&["03/02/26,50,page,OK,t1,true\n", "03/02/26,40,page-2,OK,t1,true\n"]), [50.0, 40.0]);
    assert_eq!(times_of(&["03/02/26,50,page,OK,t1,true\n", "03/02/26,40,page-0,OK,t1,true\n"]), [50.0]);
}

#[test]
fn a_part_may_be_named_by_its_url() {
    let rows = ["1000,50,page,OK,t1,true\n", "1010,9,https://a.example/x,OK,t1,true\n"];
    assert_eq!(times_of(&[&rows.concat(), "1050,8,https://a.example/y,OK,t1,true\n"]), [50.0, 8.0]);
}

#[test]
fn a_transaction_is_a_record_unless_its_requests_have_rows() {
    let (first, second) = (transaction(1000, 70), transaction(1070, 80));
    assert_eq!(times_of(&["900,5,Log in,OK,t1,true\n", &first, &second]), [5.0, 70.0, 80.0]);
    assert_eq!(times_of(&[&first, "1000,30,A,OK,t1,true\n", "1030,40,B,OK,t1,true\n", &second]), [30.0, 40.0, 80.0]);
}

#[test]
fn without_messages_a_transaction_is_told_by_having_no_data_and_no_url() {
    let file = "timeStamp,elapsed,label,threadName,dataType,success,URL\n1000,30,A,t,text,true,null\n\
                1030,40,B,t,text,true,https://a.example/\n1000,70,Both,t,,true,null\n";
    assert_eq!(times(&study(&[("j.jtl", file)])), [30.0, 40.0]);
}

#[test]
fn the_threads_of_setup_and_teardown_are_left_out() {
    let rows =
        ["1,5,a,OK,setUp Thread Group 1-1,true\n", "9,6,a,OK,Buyers 1-1,true\n", "20,7,a,OK,tearDown 1-1,true\n"];
    let study = study(&[("j.jtl", HEADER.to_owned() + &rows.concat())]);
    assert_eq!((times(&study), labels(&study, "thread_group")), (vec![6.0], vec!["Buyers"]));
}

#[test]
fn rows_that_are_sums_are_refused() {
    let file = "timeStamp,elapsed,label,threadName,success,SampleCount\n1000,9,A,t,true,1\n2000,900,A,t,true,50\n";
    assert_has(&refusal(&[("j.jtl", file)]), &["j.jtl:3:", "sums up", "-Jmode="]);
}

#[test]
fn a_message_may_hold_json() {
    assert_eq!(times_of(&["1000,7,A,\"Got:\n{\n\"\"a\"\": 1\n}\",t1,false\n", "2000,8,A,OK,t1,true\n"]), [7.0, 8.0]);
}

#[test]
fn stamps_are_used_where_they_are_clear() {
    let stamps = ["86400000", "1970/01/02 00:00:00.000", "1970-01-02T01:00:00.000+0100", "01/02/70 00:00:00"];
    let study =
        study(&[("j.jtl", HEADER.to_owned() + &stamps.map(|stamp| format!("{stamp},5,a,OK,t,true\n")).concat())]);
    let day = 86_400_000_000_000;
    assert_eq!([0, 1, 2, 3].map(|row| study.table.started_ns(row)), [Some(day), Some(day), Some(day), None]);
}

#[test]
fn a_stamp_may_be_in_seconds_and_is_not_used_once_a_spreadsheet_has_rounded_it() {
    let study = study(&[("j.jtl", format!("{HEADER}1772442000,5,a,OK,t,true\n1.77244E+12,6,a,OK,t,true\n"))]);
    assert_eq!([0, 1].map(|row| study.table.started_ns(row)), [Some(1_772_442_000_000_000_000), None]);
}

#[test]
fn a_part_that_is_left_out_takes_no_alias_from_a_host() {
    let table = "timeStamp,elapsed,label,responseCode,responseMessage,threadName,success\n\
        1772442000000,90,page,200,OK,Users 1-1,true\n\
        1772442000010,20,page-0,,no route to https://cdn.example.org/a,Users 1-1,false\n\
        1772442001000,30,page,,no route to https://shop.example.org/b,Users 1-1,false\n";
    let study = study(&[("r.jtl", table)]).redacted();
    assert_has(study.shown(study.table.status(1).failure.unwrap()), &["host-1/b"]);
}
