//! The pass plugin for `opt` and `clang`. `plugin.cpp` registers the passes with the host.

dxil_passes::export_plugin!();
