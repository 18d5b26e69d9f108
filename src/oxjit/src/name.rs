//! Text taken from a log: stored once, and harmless to print.

use std::borrow::{Borrow, Cow};

use std::fmt::{self, Write};
use std::rc::Rc;

use foldhash::HashSet;
use serde::Serialize;

/// Longer names are shortened for people. JSON has them whole.
const MAX_SHOWN_CHARS: usize = 300;

/// A method name or a reason, as the log gave it.
///
/// `Display` escapes whatever could steer a terminal, so reports may format a name freely.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Name(Rc<String>);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this method is part of the JDK, tools such as javac included.
    pub fn is_jdk(&self) -> bool {
        const PACKAGES: [&str; 4] = ["java.", "javax.", "jdk.", "sun."];
        // Libraries such as Jersey and JNA live under `com.sun` too.
        const UNDER_COM_SUN: [&str; 8] = [
            "tools.",
            "source.",
            "crypto.",
            "org.apache.",
            "management.",
            "jmx.",
            "jndi.",
            "proxy.",
        ];
        let (name, packages) = match self.0.strip_prefix("com.sun.") {
            Some(rest) => (rest, &UNDER_COM_SUN[..]),
            None => (self.as_str(), &PACKAGES[..]),
        };
        packages.iter().any(|package| name.starts_with(package))
    }

    /// The name without its package, for a sentence that follows the full one.
    pub fn short(&self) -> Name {
        let class = self.0.split(['/', ':']).next().unwrap_or("");
        Name::from(&self.0[class.rfind('.').map_or(0, |dot| dot + 1)..])
    }

    /// The name without the parts of a hidden class's name that change from run to run.
    pub fn across_runs(&self) -> Name {
        let hidden = self.0.split_once("::").and_then(|(class, method)| {
            let (class, _address) = class.split_once("/0x")?;
            Some(match class.split_once("$$Lambda$") {
                Some((host, _serial)) => format!("{host}$$Lambda::{method}"),
                None => format!("{class}::{method}"),
            })
        });
        hidden.map_or_else(|| self.clone(), |name| Name(Rc::new(name)))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Name(Rc::new(text.to_owned()))
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars = self.0.chars();
        for c in chars.by_ref().take(MAX_SHOWN_CHARS) {
            let reorders_text = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || reorders_text {
                write!(f, "\\u{:04x}", u32::from(c))?;
            } else {
                f.write_char(c)?;
            }
        }
        chars.next().map_or(Ok(()), |_| f.write_str("..."))
    }
}

/// Hands out one shared [`Name`] for each distinct text.
#[derive(Default)]
pub struct Names {
    known: HashSet<Name>,
    scratch: String,
    bytes: usize,
}

impl Names {
    /// The total length of the names.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&mut self, text: &str) -> Name {
        intern(&mut self.known, &mut self.bytes, text)
    }

    /// The name `pkg.Class::method`, however the log spelled the two parts.
    pub fn method(&mut self, class: &str, method: &str) -> Name {
        self.scratch.clear();
        // Classes that are not loaded yet come with slashes. A hidden class keeps its own.
        let (path, address) = match class.rsplit_once('/') {
            Some((path, last)) if last.starts_with("0x") => class.split_at(path.len()),
            _ => (class, ""),
        };
        for (index, part) in path.split('/').enumerate() {
            self.scratch
                .extend([if index == 0 { "" } else { "." }, part]);
        }
        self.scratch.extend([address, "::", method]);
        intern(
            &mut self.known,
            &mut self.bytes,
            &decode_escapes(&self.scratch),
        )
    }
}

fn intern(known: &mut HashSet<Name>, bytes: &mut usize, text: &str) -> Name {
    known.get(text).cloned().unwrap_or_else(|| {
        let name = Name::from(text);
        *bytes += text.len();
        known.insert(name.clone());
        name
    })
}

/// HotSpot writes each UTF-16 unit outside printable ASCII as `\uXXXX`.
fn decode_escapes(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or("").encode_utf16().collect();
    for piece in pieces {
        let escape = piece.split_at_checked(4);
        match escape.and_then(|(hex, rest)| Some((u16::from_str_radix(hex, 16).ok()?, rest))) {
            Some((unit, rest)) => units.extend([unit].into_iter().chain(rest.encode_utf16())),
            None => units.extend("\\u".encode_utf16().chain(piece.encode_utf16())),
        }
    }
    Cow::Owned(String::from_utf16_lossy(&units))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_method_agree() {
        for (class, method, expected) in [
            ("java/lang/String", "length", "java.lang.String::length"),
            ("a.B$$Lambda/0x01", "run", "a.B$$Lambda/0x01::run"),
            ("N", r"gr\u00f6\u00dfe\ud83d\ude00", "N::größe😀"),
            ("N", r"a\user", r"N::a\user"),
        ] {
            assert_eq!(Names::default().method(class, method).as_str(), expected);
        }
    }

    #[test]
    fn hidden_classes_lose_what_varies_between_runs() {
        for name in ["a.B$$Lambda$17/0x7f01::run", "a.B$$Lambda/0x5e04::run"] {
            assert_eq!(Name::from(name).across_runs().as_str(), "a.B$$Lambda::run");
        }
    }
}
