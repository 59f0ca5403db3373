//! `sync` loses nothing that an author wrote, whatever has happened to the markers.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::*;
use crate::three_modes;
use crate::writeups::{check, marked, sync};

const CLOSER: &str = "<!-- /report -->";
/// Some of this is laid out as `sync` lays out its own.
const PROSE: [&str; 8] = [
    "## A heading",
    "We waited 40 ms for it.",
    "Nothing more happened.",
    "- one point\n- another",
    "| Ours | Theirs |\n|---|--:|\n| near | 3 |",
    "![Our desk](photos/desk.png)",
    "**A bold remark**",
    "<!-- report this to the team -->",
];

/// A stretch of a post.
#[derive(Clone)]
enum Piece {
    Prose(String),
    /// With a stale body, which `sync` may replace while both its comments are whole.
    Marker {
        opener: String,
        body: String,
        closer: String,
    },
}

/// The slips that typing and editing make in a comment.
fn mistyped(comment: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let place = random.random_range(0..comment.len());
    match random.random_range(0..6) {
        0 | 1 => String::new(),
        2 => comment.replace([':', '/'], ""),
        3 => comment.replace("-->", "->"),
        4 => format!("{}{}", &comment[..place], &comment[place + 1..]),
        _ => format!("{}{}", &comment[..=place], &comment[place..]),
    }
}

/// The blocks that `sync` writes for these markers, made stale.
fn stale_blocks(folder: &Folder, directives: [&str; 2]) -> [String; 2] {
    directives.map(|directive| {
        sync(folder.write("post.md", marked(directive, "\n"))).exits(0);
        let post = folder.read("post.md");
        post[post.find("-->").unwrap() + 3..post.len() - CLOSER.len()].replace("1,100", "1,200")
    })
}

fn post_with_slips(random: &mut Xoshiro256PlusPlus, blocks: &[(&str, &str)]) -> Vec<Piece> {
    let marker = |directive: &str, body: &str| Piece::Marker {
        opener: format!("<!-- report: {directive} -->"),
        body: body.to_owned(),
        closer: CLOSER.to_owned(),
    };
    let prose = |text: &str| Piece::Prose(text.to_owned());
    let mut pieces = Vec::new();
    for _ in 0..random.random_range(2..5) {
        let (directive, body) = blocks[random.random_range(0..blocks.len())];
        match random.random_range(0..3) {
            0 => pieces.extend([
                prose("It takes "),
                marker("p50(fast)", ["", "7 ms"][random.random_range(0..2)]),
                prose(" now."),
            ]),
            _ => pieces.push(marker(directive, body)),
        }
        pieces.push(prose(&format!("\n\n{}\n\n", PROSE[random.random_range(0..PROSE.len())])));
    }
    // One slip is always noticed. The danger is a lost end, and then the lost opening of the next marker.
    let mut comments = Vec::from_iter(pieces.iter_mut().flat_map(|piece| match piece {
        Piece::Marker { opener, closer, .. } => vec![opener, closer],
        Piece::Prose(_) => Vec::new(),
    }));
    let first = random.random_range(0..comments.len());
    for comment in comments.iter_mut().skip(first).take([0, 1, 2, 2, 2, 2, 4][random.random_range(0..7)]) {
        **comment = mistyped(comment, random);
    }
    pieces
}

#[test]
fn sync_keeps_every_byte_outside_well_formed_markers() {
    let (folder, mut random) = (three_modes(), Xoshiro256PlusPlus::seed_from_u64(1));
    let [table, chart] = stale_blocks(&folder, ["table(latency)", "chart(latency)"]);
    let blocks =
        [("table(latency)", "\n"), ("table(latency)", &table), ("chart(latency)", "\n"), ("chart(latency)", &chart)];
    // A slip may leave a comment as good as it was, as one more space does.
    let opens = regex::Regex::new(r"<!--\s*report\s*:.*-->").unwrap();
    let closes = regex::Regex::new(r"<!--\s*/report\s*-->").unwrap();
    let (mut rewritten, mut refused) = (0, 0);
    for _ in 0..150 {
        let newline = ["\n", "\r\n"][random.random_range(0..2)];
        let (mut post, mut expected) = (String::new(), String::new());
        for piece in post_with_slips(&mut random, &blocks) {
            let [opener, body, closer] = match piece {
                Piece::Prose(text) => [String::new(), text, String::new()],
                Piece::Marker { opener, body, closer } => [opener, body, closer],
            };
            let body = body.replace('\n', newline);
            let is_well_formed = opens.is_match(&opener);
            let inside = match is_well_formed && closes.is_match(&closer) {
                // Anything but another marker.
                true => "(?:[^<]|</?sup>|<!-- written )*".to_owned(),
                false => regex::escape(&body),
            };
            expected.extend([regex::escape(&opener), inside, regex::escape(&closer)]);
            post.extend([opener, body, closer]);
        }
        let (ran, after) = (sync(folder.write("post.md", &post)), folder.read("post.md"));
        if ran.status == 0 {
            assert!(regex::Regex::new(&format!("^{expected}$")).unwrap().is_match(&after), "{post}\nbecame\n{after}");
            rewritten += usize::from(after != post);
        } else {
            assert_eq!(after, post);
            refused += usize::from(ran.exits(2).stderr.contains("`sync` did not write"));
        }
    }
    assert!(rewritten >= 15 && refused >= 15, "{rewritten} rewritten, {refused} refused");
}

#[test]
fn words_added_to_a_block_are_never_replaced() {
    let folder = three_modes();
    let [table, chart] = stale_blocks(&folder, ["table(latency)", "chart(latency)"]);
    let stamp = table.find("<!--").unwrap();
    for (directive, body) in [
        ("table(latency)", format!("{}Mine.\n\n{}", &table[..stamp], &table[stamp..])),
        ("table(latency)", format!("{table}Mine.\n")),
        ("table(latency)", table.replace("| slow |", "| slow (mine) |")),
        ("table(latency)", table.replace(".\n", ". Mine too.\n")),
        ("table(latency)", "\n| Mine | Time |\n|---|---|\n| a | 1 |\n".to_owned()),
        ("chart(latency)", format!("{chart}*Figure 1: mine*\n")),
        ("chart(latency)", "\n![Mine](photos/desk.png)\n".to_owned()),
    ] {
        let post = format!("Intro.\n\n{}\n", marked(directive, &body));
        assert_has(&sync(folder.write("post.md", &post)).exits(2).stderr, &["post.md:3: ", "did not write"]);
        assert_eq!(folder.read("post.md"), post);
        assert_has(&check(&folder).exits(1).stdout, &["post.md:3: ", "did not write"]);
    }
}

#[test]
fn a_block_is_still_known_in_a_list_or_quotation_and_after_a_formatter() {
    for margin in ["", "> ", "  "] {
        let folder = three_modes();
        let post = format!("- A point\n\n{margin}{}\n", marked("table(latency)", &format!("\n{margin}")));
        sync(folder.write("post.md", post)).exits(0);
        let fresh = folder.read("post.md");
        let formatted = fresh.replace("1,100", "999").replace("**", "__").replace("|---|", "| :---- |");
        check(folder.write("post.md", formatted)).exits(1);
        sync(&folder).exits(0);
        assert_eq!(folder.read("post.md"), fresh);
    }
}

#[test]
fn prose_in_a_block_of_an_earlier_release_is_never_replaced() {
    let folder = Folder::new();
    for (name, bytes) in files_under(project("tests/stored/v1-exhibits").as_ref()) {
        folder.write(&name, bytes);
    }
    let stored = folder.read("post.md");
    for (end, _) in stored.match_indices("\n<!-- /report -->") {
        let post = format!("{}\nMine.\n{}", &stored[..end], &stored[end..]);
        folder.write("post.md", &post).run(&["sync", ".", "--writeup", "post.md"]).exits(2);
        assert_eq!(folder.read("post.md"), post);
    }
}
