//! Errors in play, and the limits on how much work a move may take.

use super::{Domain, Machine};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::rules::*;
use crate::{allowance, limits};

/// The turns and loop rounds between two looks at the limits of time and memory.
const WORK_BETWEEN_CHECKS: u64 = 1 << 13;

/// Why evaluation stopped. It is as wide as a value, so that a `Flow<Value>` is returned in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i64)]
pub(crate) enum Halt {
    /// The move does not exist. [`Machine::refusal`] says why.
    Blocked,
    /// The rules are in error, or a limit is passed. [`Machine::take_fault`] says how.
    Fault,
}

pub(crate) type Flow<T> = Result<T, Halt>;

impl Machine<'_> {
    #[cold]
    pub(super) fn outside<T>(
        &mut self,
        complaint: String,
        (value, of): (Value, Type),
        domain: &Domain,
        span: Span,
        declared: Span,
    ) -> Flow<T> {
        let show = |value| self.instance.show(value, of, &[]);
        let allowed = match (domain, domain.size()) {
            (_, 0) => "no value at all is allowed".into(),
            (Domain::Range(first, _), count) => {
                format!(
                    "the range is {}..{}",
                    show(*first),
                    show(domain.value(count - 1))
                )
            }
            _ => "declared here".into(),
        };
        self.fault = Some(
            Diagnostic::new(Code::OutOfRange, format!("{} {complaint}", show(value)))
                .label(span, format!("this gives {}", show(value)))
                .label(declared, allowed)
                .help(range_help(value)),
        );
        Err(Halt::Fault)
    }

    #[cold]
    pub(super) fn fail<T>(
        &mut self,
        code: Code,
        message: impl Into<String>,
        span: Span,
        help: &str,
    ) -> Flow<T> {
        self.fault = Some(
            Diagnostic::new(code, message)
                .label(span, "it happens here")
                .help(help),
        );
        Err(Halt::Fault)
    }

    /// Counts `amount` turns of a loop against the limit for one move.
    #[inline]
    pub(super) fn burn(&mut self, amount: u64, span: Span) -> Flow<()> {
        let Some(left) = self.fuel.checked_sub(amount) else {
            return self.run_dry(span);
        };
        self.fuel = left;
        self.count_work(amount, span)
    }

    #[cold]
    fn run_dry(&mut self, span: Span) -> Flow<()> {
        let message = format!("this takes more than {} steps in one move", limits::FUEL);
        let help = "make sure that the loop ends, or walk through smaller sets";
        self.fail(Code::EndlessLoop, message, span, help)
    }

    #[inline]
    pub(super) fn count_work(&mut self, amount: u64, span: Span) -> Flow<()> {
        self.unchecked_work += amount;
        if self.unchecked_work < WORK_BETWEEN_CHECKS {
            return Ok(());
        }
        self.check_limits(0, span)
    }

    /// Fails if this thread's allowance is spent, or has no room for `values` more on the stack.
    #[cold]
    pub(super) fn check_limits(&mut self, values: usize, span: Span) -> Flow<()> {
        self.unchecked_work = 0;
        let bytes = self.trail.bytes()
            + size_of_val(&self.events[..])
            + size_of_val(&self.held[..])
            + (self.stack.len() + self.gathered.len() + values) * size_of::<Value>()
            + self.printed.len();
        allowance::check(bytes).map_err(|limit| {
            self.fault = Some(limit.report().label(span, "while running this"));
            Halt::Fault
        })
    }

    /// The error behind a [`Halt::Fault`].
    pub fn take_fault(&mut self) -> Diagnostic {
        self.fault.take().unwrap_or_else(|| {
            self.instance
                .internal_error("evaluation stopped without a reason")
        })
    }
}

/// What to do about a value that a declaration does not allow.
pub(super) fn range_help(value: Value) -> &'static str {
    match value {
        NONE => {
            "there is no such piece or cell here; test for it first, as in `when crate at c` or `if open(c)`"
        }
        _ => "widen the declaration, or rule the case out first with `when`, `require` or `if`",
    }
}
