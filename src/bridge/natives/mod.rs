//! The native methods: one file for each Java class that declares some. `NativeClasses` lists
//! those classes on the Java side, in any order.

mod access;
mod arrays;
mod control;
mod objects;
mod strings;
mod utf8;
mod zip;

use super::entry::Natives;

pub fn all() -> Vec<Natives> {
    vec![
        control::natives(),
        access::natives(),
        arrays::natives(),
        objects::natives(),
        strings::natives(),
        utf8::natives(),
        zip::natives(),
    ]
}
