//! Bad input gets a message at its place.

use crate::*;

#[track_caller]
pub fn check(text: &str, expected_place: &str, expected_message: &str) {
    let (module, errors) = parse::parse(text);
    assert!(module.is_none(), "accepted: {text}");
    assert!(
        errors[0].message.contains(expected_message),
        "{text}: {}",
        errors[0].message
    );
    assert_eq!(place(text, &errors[0]), expected_place, "{text}");
}

#[test]
fn in_a_function() {
    let cases = [
        ("%x = ad i32 %a, 1", "ad", "`ad` is not an instruction"),
        ("%x = add i32 %a 1", "1", "expected `,`, found `1`"),
        (
            "%x = add i32 %a, %missing",
            "%missing",
            "`%missing` is not defined",
        ),
        (
            "%x = add i64 %a, 1",
            "%a",
            "`%a` has type `i32`, but `i64` is expected",
        ),
        (
            "%x = add i64 %y, 1\n%y = add i32 1, 1",
            "%y",
            "`%y` has type `i32`, but `i64` is expected",
        ),
        ("%a = add i32 1, 1", "%a", "`%a` is defined twice"),
        (
            "%x = add i32 %a, 1.5",
            "1.5",
            "expected a value of type `i32`",
        ),
        ("%x = store i32 0, ptr %p", "%x", "no result to name"),
        ("%x = load flaot, ptr %p", "flaot", "expected a type"),
        ("%x = load i32, ptr %p, align 3", "3", "power of two"),
        ("call void %p() alignstack(7)", "7", "power of two"),
        ("call void %p(ptr align(6) %p)", "6", "power of two"),
        ("call cc(8) void %p()", "(", "a number"),
        (
            "%x = icmp olt i32 %a, 0",
            "olt",
            "a predicate such as `slt`",
        ),
        (
            "%x = getelementptr %struct.S, ptr %p, i64 1",
            "%struct.S",
            "paste its `= type` line too",
        ),
        ("br label %a", "%a", "a block is expected"),
        ("%x = add i32 1, 1\nnext:", "next:", "expected a terminator"),
        ("call void asm \"nop, \"\"()", "\"()", "no closing quote"),
    ];
    for (body, place, message) in cases {
        check(
            &format!("define void @f(i32 %a, ptr %p) {{\n{body}\nret void\n}}"),
            place,
            message,
        );
    }
}

#[test]
fn at_the_top_level() {
    let cases = [
        (
            "define void @f() {\nret void",
            "d",
            "expected `}`, but the input ends here",
        ),
        (
            "define flaot @f() {\nret void\n}",
            "flaot",
            "expected a type",
        ),
        ("%x = add i32 1, 2", "%x", "must stand in a function"),
        (
            "declare void @f()\ndeclare void @f()",
            "@f",
            "defined twice",
        ),
        (
            "@g = global ptr @\"\"",
            "@",
            "expected a value of type `ptr`",
        ),
        ("%t = type { [2 x %t] }", "%t", "contains itself"),
        ("!0 = !{}\n!0 = !{}", "!0", "defined twice"),
        (
            "@g = global [2 x i8] [i8 1]",
            "[i8 1]",
            "the type has 2 elements, but this has 1",
        ),
        (
            "@g = global [2 x i8] c\"abc\"",
            "c\"abc\"",
            "has type `[3 x i8]`",
        ),
        (
            "@g = addrspace(1) global ptr @g",
            "@g",
            "has type `ptr addrspace(1)`",
        ),
        (
            "@g = global i8 0\n@a = alias i8, foo (ptr @g)",
            "foo",
            "expected a constant",
        ),
        (
            "@g = global i8 trunc (i1 true to i8)",
            "trunc (i1 true to i8)",
            "cannot convert",
        ),
        (
            "define void @f(int)(i32 %a) {\n%x = ad i32 %a, 1\n}",
            "ad",
            "not an instruction",
        ),
    ];
    for (text, place, message) in cases {
        check(text, place, message);
    }
}
