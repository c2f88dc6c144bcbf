//! Finds the end of a name that Compiler Explorer has demangled and left without quotes, as in
//! `call void @std::vector<int>::resize(unsigned long)(ptr %v, i64 8)`.

/// The longest name that is searched. It keeps a line of unbalanced brackets from costing quadratic time.
const MAX_LENGTH: usize = 1 << 16;

/// What ends a name outside all brackets.
const FOLLOWERS: [&str; 13] = [
    " =",
    " to ",
    " {",
    " !",
    " #",
    " ;",
    " catch ",
    " filter ",
    " syncscope(",
    " monotonic",
    " acquire",
    " release",
    " seq_cst",
];

/// What may follow a parameter list that is part of a name.
const CONTINUATIONS: [&str; 9] = ["(", "::", ")", " const", " volatile", " &", " (.", " [clone", "[abi:"];

/// The end of the name whose `@` or `$` is at `sigil`.
pub(super) fn name_end(text: &str, sigil: usize) -> usize {
    let bytes = &text.as_bytes()[..text.floor_char_boundary(sigil + MAX_LENGTH)];
    let is_callee = is_callee(&bytes[..sigil]);
    let (mut at, mut depth, mut group_start) = (sigil + 1, 0_usize, None);
    let starts_with = |at: usize, words: &[&str]| words.iter().any(|word| bytes[at..].starts_with(word.as_bytes()));
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' | b'\r' | b'@' | b'%' | b'"' if !bytes[..at].ends_with(b"operator\"") => break,
            b'o' if bytes[at..].starts_with(b"operator") => {
                at += operator_length(&bytes[at..]);
                continue;
            }
            b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
            b'(' | b'<' | b'[' | b'{' => {
                if depth == 0 {
                    group_start = (byte == b'(').then_some(at);
                }
                depth += 1;
            }
            b')' | b'>' | b']' | b'}' | b',' if depth == 0 => break,
            b')' | b'>' | b']' | b'}' => {
                depth -= 1;
                if depth == 0 && is_callee && group_start.is_some() && !starts_with(at + 1, &CONTINUATIONS) {
                    break;
                }
            }
            b' ' if depth == 0 && starts_with(at, &FOLLOWERS) => break,
            _ => {}
        }
        at += 1;
    }
    // The scan of a callee ends inside or just after its arguments.
    let end = group_start.filter(|_| is_callee).unwrap_or(at);
    sigil + 1 + text[sigil + 1..end].trim_end().len()
}

/// Whether a list of IR arguments or parameters follows the name that comes after `before`.
fn is_callee(before: &[u8]) -> bool {
    let start = before.iter().rposition(|byte| matches!(byte, b'\n' | b'@' | b'$')).map_or(0, |at| at + 1);
    let line = &before[start..];
    let count = |bracket| line.iter().filter(|&&byte| byte == bracket).count();
    let mut words = line.split(|byte| !byte.is_ascii_graphic());
    count(b'(') == count(b')') && words.any(|word| matches!(word, b"call" | b"invoke" | b"define" | b"declare"))
}

/// The length of `operator` and the signs after it, which may look like brackets.
fn operator_length(text: &[u8]) -> usize {
    const SIGNS: [&str; 17] = [
        "()",
        "[]",
        "<=>",
        "<<=",
        ">>=",
        "<<",
        ">>",
        "<=",
        ">=",
        "->",
        "<",
        ">",
        ",",
        "%",
        "\"\"",
        " new[]",
        " delete[]",
    ];
    let rest = &text["operator".len()..];
    "operator".len() + SIGNS.iter().find(|sign| rest.starts_with(sign.as_bytes())).map_or(0, |sign| sign.len())
}
