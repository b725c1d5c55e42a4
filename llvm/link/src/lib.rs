//! A program that names this crate gets LLVM linked in. The plugin does not, and uses its host's.
