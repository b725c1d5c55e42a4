//! The layer over LLVM, with the intrinsics that we know and helpers that any pass may use.

mod intrinsic;
pub mod library;
pub mod pairs;
pub mod pointers;
pub mod vectors;
pub mod words;

pub use intrinsic::{Inst, Intrinsic, Support, has_call_to};
pub use llvm::*;

/// The traits that teach values, views and editors our intrinsics.
pub mod prelude {
    pub use super::intrinsic::{BuildIntrinsics, DecodeIntrinsics, FindIntrinsics};
}

#[cfg(test)]
pub mod testing {
    //! What unit tests share.

    use llvm_link as _;
    use proptest::test_runner::{Config, RngSeed};

    pub fn parse(text: &str) -> super::Module {
        super::Module::parse(text.as_bytes(), "", &mut |_, layout| layout.to_owned())
            .expect("the text is IR")
    }

    /// Makes a property test quick, and the same in every run.
    pub fn seeded() -> Config {
        Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 512,
            ..Config::default()
        }
    }
}
