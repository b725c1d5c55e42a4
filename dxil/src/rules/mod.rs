//! The validator's rules that need no code: those of a [`Program`](crate::Program) alone.

mod entries;
mod resources;
mod signatures;

pub use entries::check_entry;
pub use resources::check_resources;
pub use signatures::{check_elements, check_signatures};

/// An error says which rule is broken.
pub type Verdict = Result<(), String>;

/// Returns the formatted message as an error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
use require;
