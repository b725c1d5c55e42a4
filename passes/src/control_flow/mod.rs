//! Gives branches and loops the forms that DXIL, and those who translate it, can take.

pub mod exits;
pub mod switches;
pub mod untangle;
