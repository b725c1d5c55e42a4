//! The options that `dxc` has and we do not.

use super::report;

const NAMES: &str = "\
    ? all-warnings ast-dump ast-dump-implicit auto-binding-space binding-table-define Cc \
    decl-global-cb default-linkage disable-exception-handling disable-lifetime-markers \
    disable-payload-qualifiers dumpbin enable-lifetime-markers enable-payload-qualifiers \
    encoding export-shaders-only exports external external-fn extract-entry-uniforms \
    extractrootsignature fassociative-math fcgl fconstexpr-backtrace-limit fconstexpr-depth \
    fconstexpr-steps fdiagnostics-color fdiagnostics-show-category fdiagnostics-show-option \
    fdisable-loc-tracking ferror-limit ffinite-math-only fhonor-infinities fhonor-nans \
    flegacy-macro-expansion flegacy-resource-reservation flimited-precision \
    fnew-inlining-behavior fno-associative-math fno-diagnostics-show-option fno-finite-math-only \
    fno-honor-infinities fno-honor-nans fno-reciprocal-math fno-unsafe-math-optimizations \
    force-rootsig-ver force-zero-store-lifetimes force_rootsig_ver fsigned-zeros ftime-report \
    ftime-trace ftime-trace-granularity funsafe-math-optimizations Gec getprivate Gfa Gfp \
    global-extern-by-default H help-hidden ignore-line-directives ignore-opt-semdefs \
    ignore-semdef import-binding-table keep-user-macro line-directive link Lx \
    memdep-block-scan-limit metal Ni No no-legacy-cbuf-layout not_use_legacy_cbuf_load Oconfig \
    Odump opt-disable opt-enable opt-select override-semdef pack-optimized pack-prefix-stable \
    pack_optimized pack_prefix_stable Po precise-output preserve-intermediate-values \
    Qkeep_reflect_in_dxil Qpdb_in_private Qsource_in_debug_module recompile \
    remove-unused-functions remove-unused-globals setprivate setrootsignature skip-fn-body \
    skip-serialization skip-static spirv unchanged verifyrootsignature Vi vkbr Zs Zss";

/// The options that begin so are all for SPIR-V.
const FAMILIES: [&str; 2] = ["fvk-", "fspv-"];

/// These take a value that may be joined on.
const JOINED: [&str; 5] =
    ["import-binding-table", "setrootsignature", "verifyrootsignature", "setprivate", "getprivate"];

/// `name` has no dash and no `=`.
pub fn includes(name: &[u8]) -> bool {
    NAMES.split(' ').any(|it| it.as_bytes() == name)
        || FAMILIES.iter().chain(&JOINED).any(|start| name.starts_with(start.as_bytes()))
}

pub fn refusal(name: &str) -> anyhow::Error {
    let help = match name {
        "?" | "help-hidden" => "--help lists the options",
        "dumpbin" => "-S prints a container's code, and --dump its parts",
        "extractrootsignature" => "-Frs writes a container's root signature",
        "ftime-report" | "ftime-trace" => "--time-passes prints the time of each step",
        "H" | "Vi" => "-M prints the included files",
        "Po" => "give -P, and name the file with -Fi",
        "Zs" => "-Zi with -Fd writes a whole PDB",
        "Zss" => "the hash is always that of the code, as with -Zsb",
        _ => "leave it out, or compile this shader with dxc",
    };
    report::usage(format!("`-{name}` is an option of DXC that dxil-opt does not have"), help)
}
