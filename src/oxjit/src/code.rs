//! Names for a piece of compiled code, and for a place in bytecode.

use std::fmt;

use serde::Serialize;

use crate::name::Name;

/// The tier of C2's code. Tiers 1 to 3 are C1's, and 0 is the interpreter.
pub const C2: u8 = 4;
/// HotSpot compiles no method with more bytecode than this, unless `-XX:-DontCompileHugeMethods`.
pub const HUGE_METHOD_BYTES: u32 = 8000;

/// What names one piece of compiled code.
#[derive(Clone, Debug)]
pub struct Code {
    pub id: u32,
    pub method: Name,
    /// Only XML gives the descriptor. Elsewhere `bytes` tells overloads apart.
    pub signature: Option<Name>,
    pub bytes: Option<u32>,
    pub tier: u8,
    pub osr: bool,
    pub osr_bci: Option<u32>,
    pub native_wrapper: bool,
}

impl Code {
    /// The method as a whole.
    pub fn site(&self) -> Site {
        Site {
            signature: self.signature.clone(),
            bytes: self.bytes,
            ..Site::new(self.method.clone(), None)
        }
    }
}

/// A bytecode of a method or, without `bci`, the method.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Site {
    pub method: Name,
    pub bci: Option<u32>,
    pub signature: Option<Name>,
    /// The size of the method's bytecode.
    #[serde(skip)]
    pub bytes: Option<u32>,
    pub file: Option<Name>,
    pub line: Option<u32>,
}

impl Site {
    pub fn new(method: Name, bci: Option<u32>) -> Site {
        Site {
            method,
            bci,
            signature: None,
            bytes: None,
            file: None,
            line: None,
        }
    }

    /// `Demo.java:12`, or `line 12` where only a recording tells.
    pub fn source(&self) -> Option<String> {
        let line = self.line?;
        Some(match &self.file {
            Some(file) => format!("{file}:{line}"),
            None => format!("line {line}"),
        })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.method)?;
        self.bci.map_or(Ok(()), |bci| write!(f, " @ {bci}"))?;
        self.source().map_or(Ok(()), |at| write!(f, " ({at})"))
    }
}
