//! How users name methods on the command line.

use std::fmt;
use std::str::FromStr;

use wildmatch::WildMatch;

use crate::name::Name;

/// `pkg.Class::name`, with `*` and `?` as wildcards. The package, the class or the method may be
/// left out, but what is given must match whole: `List::add` is not `ArrayList::addAll`.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    forms: Vec<WildMatch>,
}

impl Pattern {
    pub fn matches(&self, name: &Name) -> bool {
        let fits = |name: &Name| self.forms.iter().any(|form| form.matches(name.as_str()));
        fits(name) || name.as_str().contains("/0x") && fits(&name.across_runs())
    }

    /// The same text, matched anywhere in a name.
    pub fn anywhere(&self) -> Pattern {
        Pattern {
            text: self.text.clone(),
            forms: vec![WildMatch::new(&format!("*{}*", self.text))],
        }
    }
}

impl FromStr for Pattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        if text.is_empty() || text.ends_with("::") || text.starts_with("::") {
            return Err("expected a method, such as java.lang.System::arraycopy");
        }
        if text.contains('(') {
            return Err("leave out the parameters: a name stands for all its overloads");
        }
        let dotted = text
            .replace('#', "::")
            .replace('/', ".")
            .replace(".0x", "/0x");
        let readings = match dotted.rsplit_once('.') {
            _ if dotted.contains("::") => vec![dotted.clone()],
            Some((class, method)) => vec![format!("{dotted}::*"), format!("{class}::{method}")],
            None => vec![format!("{dotted}::*"), format!("*::{dotted}")],
        };
        let in_any_package =
            |form: &String| [form, &format!("*.{form}")].map(|f| WildMatch::new(f));
        Ok(Pattern {
            text: text.to_owned(),
            forms: readings.iter().flat_map(in_any_package).collect(),
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Name::from(self.text.as_str()).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str) -> bool {
        let name = Name::from("java.util.ArrayList::add");
        pattern.parse::<Pattern>().unwrap().matches(&name)
    }

    #[test]
    fn the_usual_spellings_match() {
        for pattern in [
            "java.util.ArrayList::add",
            "java/util/ArrayList.add",
            "ArrayList#add",
            "java.util.ArrayList",
            "add",
            "java.*::a*",
        ] {
            assert!(matches(pattern), "{pattern}");
        }
    }

    #[test]
    fn part_of_a_word_does_not_match() {
        for pattern in ["List::add", "ArrayList::ad", "Array", "util"] {
            assert!(!matches(pattern), "{pattern}");
        }
    }
}
