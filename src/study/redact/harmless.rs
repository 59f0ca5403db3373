//! Says which words are too ordinary to be a secret. Whatever it does not know counts as one.

/// A name that holds one of these may be followed by a secret.
const SECRET_NAMES: &str = "pass pw secret token key auth cred login user pin otp code sig session cookie account";
/// A setting whose name ends in one of these takes a word that picks a variant. `-m` names a module, mode or model.
const CHOICES: &str = "algo algorithm allocator arch backend build codec compression config driver engine env \
     feature features format impl implementation kind lang level m method mode model module opt order profile provider \
     runtime size sort strategy target type variant version workload";
/// Subcommands, targets and programs that commands are full of.
const USUAL_WORDS: &str = "add all bash bench build cargo check clean compile compose compress copy count create debug \
     decode decompress delete diff down encode exec fast fetch find fmt format get grep head index insert install java \
     large lint list load log make medium new node old parse ping pull push put python python3 query read release run \
     scan search select set show slow small sort src start status stop sync tail test tests up update wc write";
const LONGEST_WORD: usize = 14;

/// Whether a list of words with spaces between them has this one, in any case.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_usual(word: &str) -> bool {
    is_among(USUAL_WORDS, word)
}

pub fn hints_at_secret(name: &str) -> bool {
    // These count tokens, and hold none.
    let name = name.to_ascii_lowercase().replace("tokens", "");
    matches!(&*name, "-a" | "-u") || SECRET_NAMES.split(' ').any(|hint| name.contains(hint))
}

/// A size or a count as people choose them: short, round or a power of two. A PIN is none of these.
pub fn is_amount(text: &str) -> bool {
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    let is_chosen = |digits: &str| {
        let is_round = |value: u64| value.is_power_of_two() || digits.trim_end_matches('0').len() <= 2;
        digits.parse().is_ok_and(|value| digits.len() <= 3 || is_round(value))
    };
    text.len() - number.len() <= 3 && number.split('.').all(is_chosen)
}

/// `quick`, `GET`, `64k` or `sha256`, but not `hunter2` or `FakePw`.
fn is_piece(piece: &str) -> bool {
    let (letters, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_word = letters.bytes().all(|letter| letter.is_ascii_lowercase()) && letters.len() <= LONGEST_WORD;
    let is_version = rest.parse::<u16>().is_ok_and(|number| number < 100 || number.is_power_of_two());
    match (letters.len(), rest) {
        (0, "") => true,
        (0, _) => is_amount(piece),
        (length, "") => is_word || (length <= 4 && letters.bytes().all(|letter| letter.is_ascii_uppercase())),
        (length, _) => length <= 3 && is_version,
    }
}

/// One word, or two that are joined. More may be a passphrase.
pub fn is_word(text: &str) -> bool {
    let pieces = || text.split(['-', '_', '.']);
    let long_pieces = pieces().filter(|piece| piece.len() > 3).count();
    !text.is_empty() && pieces().all(is_piece) && long_pieces <= 2 && !hints_at_secret(text)
}

/// A path, or a name with the ending of a file or host, that is made of words.
pub fn is_place(text: &str) -> bool {
    let is_ending = |ending: &str| {
        ending.starts_with(|first: char| first.is_ascii_lowercase())
            && (ending.len() <= 3 || matches!(ending, "json" | "jsonl" | "yaml" | "toml" | "html" | "wasm" | "java"))
    };
    let is_place = text.contains('/') || text.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending));
    let is_part = |piece: &str| is_piece(piece) || piece.get(1..).is_some_and(|rest| rest.len() > 2 && is_piece(rest));
    is_place && text.split(['/', '\\', '-', '_', '.', '~']).all(is_part)
}

/// Whether `name` may be published with this value, as in `limit=10` and `--engine fast`.
pub fn is_setting(name: &str, value: &str) -> bool {
    let is_choice = is_among(CHOICES, name.rsplit(['-', '_', '.']).next().unwrap_or_default());
    // `-p` gives a password as often as a number of processes.
    let may_be_password = name.eq_ignore_ascii_case("-p") && !value.parse::<u8>().is_ok_and(|it| it < 100);
    let is_known = is_amount(value) || is_place(value) || matches!(value, "true" | "false" | "on" | "off");
    is_name(name) && !hints_at_secret(name) && !may_be_password && (is_known || (is_choice && is_word(value)))
}

/// The name of an option or a variable.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.to_ascii_lowercase().split(['-', '_', '.']).all(is_piece)
}
