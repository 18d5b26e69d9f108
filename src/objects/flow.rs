//! Which instructions of a method can run if no static field that it tests is null.
//!
//! A lazy singleton makes its instance only where they can't. One pass is enough, since compilers
//! jump backwards only into code that has run already.

use std::collections::BTreeSet;

use noak::reader::attributes::RawInstruction as Op;

#[derive(Default)]
pub struct Flow {
    /// Whether the last instruction is not reached, or never goes on to the next.
    is_cut: bool,
    /// Where the instructions that are reached may jump to.
    targets: BTreeSet<i64>,
}

impl Flow {
    /// Takes the next instruction, and returns whether it is reached. `on_static` tells whether
    /// the top of the operand stack was read from a static field.
    pub fn step(&mut self, at: u32, op: &Op, on_static: bool) -> bool {
        if self.is_cut && !self.targets.contains(&at.into()) {
            return false;
        }
        let (jump, goes_on) = match *op {
            Op::IfNull { .. } if on_static => (None, true),
            Op::IfNonNull { offset } if on_static => (Some(offset), false),
            Op::Goto { offset } => (Some(offset), false),
            Op::AReturn | Op::Return | Op::AThrow => (None, false),
            _ => (branch(op), true),
        };
        self.targets
            .extend(jump.map(|offset| i64::from(at) + i64::from(offset)));
        self.is_cut = !goes_on;
        true
    }
}

/// How far a conditional branch jumps.
fn branch(op: &Op) -> Option<i16> {
    match *op {
        Op::IfACmpEq { offset }
        | Op::IfACmpNe { offset }
        | Op::IfICmpEq { offset }
        | Op::IfICmpNe { offset }
        | Op::IfICmpLt { offset }
        | Op::IfICmpGe { offset }
        | Op::IfICmpGt { offset }
        | Op::IfICmpLe { offset }
        | Op::IfEq { offset }
        | Op::IfNe { offset }
        | Op::IfLt { offset }
        | Op::IfGe { offset }
        | Op::IfGt { offset }
        | Op::IfLe { offset }
        | Op::IfNull { offset }
        | Op::IfNonNull { offset } => Some(offset),
        _ => None,
    }
}
