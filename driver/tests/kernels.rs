//! Kernels through the library's interface.

use dxil_opt::{Kernel, Options, Place, compile};

const MODULE: &[u8] = br#"
    target triple = "spir64"

    define spir_kernel void @fill(i8 %tag, ptr addrspace(3) %tile, ptr addrspace(1) %out, i64 %value) {
      store i64 %value, ptr addrspace(1) %out
      ret void
    }
"#;

fn options(triple: Option<&str>) -> Options {
    let mut kernel = Kernel::named("fill");
    kernel.threads = Some([4, 2, 1]);
    kernel.shared_bytes = vec![12];
    let mut options = Options::default();
    options.triple = triple.map(str::to_owned);
    options.kernel = Some(kernel);
    options
}

#[test]
fn the_output_says_how_to_bind_the_kernel() {
    let output = compile(MODULE, &options(Some("dxil-pc-shadermodel6.6-compute"))).unwrap();
    assert!(output.container.starts_with(b"DXBC"));
    let layout = output.kernel.unwrap();
    assert_eq!(layout.threads, [4, 2, 1]);
    let names: Vec<_> = layout.parameters.iter().map(|it| &it.name).collect();
    assert_eq!(names, ["tag", "tile", "out", "value"]);
    let places: Vec<_> = layout.parameters.iter().map(|it| it.place).collect();
    assert!(matches!(
        places[..],
        [
            Place::Value { offset: 0, size: 1, .. },
            Place::Shared { size: 12, .. },
            Place::Buffer { register: 0, .. },
            Place::Value { offset: 8, size: 8, .. },
        ]
    ));
}

#[test]
fn a_kernel_needs_the_triple_of_a_compute_shader() {
    for (triple, message) in [
        (None, "a kernel needs a DXIL triple"),
        (Some("spirv64"), "a kernel needs a DXIL triple"),
        (Some("dxil-pc-shadermodel6.6-library"), "a kernel is a compute shader"),
    ] {
        let error = compile(MODULE, &options(triple)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
