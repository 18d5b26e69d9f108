//! Attribute access for the XML readers.

use std::borrow::Cow;

use quick_xml::events::BytesStart;

use super::builder::LogBuilder;
use crate::code::{C2, Code, Site};
use crate::name::{Name, Names};

/// The still-escaped values of the named attributes, found in one pass that stops at the last.
pub fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    keys: [&str; N],
) -> [Option<&'a str>; N] {
    let mut values = [None; N];
    let mut missing = N;
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        let index = keys.iter().position(|key| *key == attribute.key.0);
        if let (Some(index), Cow::Borrowed(value)) = (index, attribute.value) {
            missing -= usize::from(values[index].replace(value).is_none());
            if missing == 0 {
                break;
            }
        }
    }
    values
}

pub fn number(value: Option<&str>) -> Option<u32> {
    value?.parse().ok()
}

pub fn unescape(value: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(value).unwrap_or(Cow::Borrowed(value))
}

/// Splits `pkg.Class name (I)V` into the method's name and its descriptor.
fn method<'a>(value: &'a str, names: &mut Names) -> Option<(Name, &'a str)> {
    let (class, rest) = value.split_once(' ')?;
    let (name, signature) = rest.split_at(rest.rfind(" (")?);
    let method = names.method(&unescape(class), &unescape(name));
    Some((method, signature.trim_start()))
}

/// The method that a tag names in full, with its bytecode index if it has one.
pub fn site(tag: &BytesStart, names: &mut Names) -> Option<Site> {
    let [bci, name, bytes] = attributes(tag, ["bci", "method", "bytes"]);
    let (name, signature) = method(name?, names)?;
    Some(Site {
        signature: Some(names.get(&unescape(signature))),
        bytes: number(bytes),
        ..Site::new(name, number(bci))
    })
}

/// The code that a `<task>` or an `<nmethod>` describes, and its time stamp.
///
/// A tag names no level if there is only one; `c1_tier` is then the tier of C1's code, and
/// `by_c1` says who compiled it where the tag does not.
pub fn code<'a>(
    tag: &'a BytesStart,
    by_c1: bool,
    c1_tier: u8,
    builder: &mut LogBuilder,
) -> Option<(Code, Option<&'a str>)> {
    let [id, name, kind, compiler, level, bytes, osr_bci, stamp] = attributes(
        tag,
        [
            "compile_id",
            "method",
            "compile_kind",
            "compiler",
            "level",
            "bytes",
            "osr_bci",
            "stamp",
        ],
    );
    let (method, signature) = method(name?, &mut builder.names)?;
    // `cnt` marks the wrappers of the virtual-thread primitives.
    let native_wrapper = matches!(kind, Some("c2n" | "cnt"));
    let tier = match level {
        _ if native_wrapper => 0,
        Some(level) => level.parse().ok().filter(|tier| *tier <= C2)?,
        None if compiler.map_or(by_c1, |compiler| compiler == "c1") => c1_tier,
        None => C2,
    };
    let code = Code {
        id: number(id)?,
        method,
        signature: Some(builder.names.get(&unescape(signature))),
        bytes: number(bytes).filter(|_| !native_wrapper),
        tier,
        osr: kind == Some("osr"),
        osr_bci: number(osr_bci),
        native_wrapper,
    };
    Some((code, stamp))
}
