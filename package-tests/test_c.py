"""The archive, as a C or C++ program uses it."""

import os
import re

from installed import HERE, REPOSITORY, InFolder, example, prefix, run

LLVM_CONFIG = os.environ.get("LLVM_SYS_221_PREFIX", "/usr/lib/llvm-22") + "/bin/llvm-config"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-pthread", "-DBESIDE_LLVM"]


def words(*command):
    return run(*command).decode().split()


def pkg_config(*options):
    return words("pkg-config", *options, prefix() / "lib/pkgconfig/dxil-opt.pc")


class Archive(InFolder):
    def run_user(self, child):
        self.write_inputs()
        self.assertEqual(self.run_here("./user", child).decode().split(), pkg_config("--modversion"))

    def test_c_with_the_shared_library_beside_a_shared_llvm(self):
        [include, libraries, *llvm] = words(LLVM_CONFIG, "--link-shared", "--includedir", "--libdir", "--libs")
        llvm += ["-isystem", include, f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
        ours = [*pkg_config("--cflags", "--libs"), f"-Wl,-rpath,{prefix()}/lib"]
        self.run_here("cc", "-std=gnu99", *STRICT, HERE / "user.c", "-o", "user", *llvm, *ours)
        self.run_user(prefix() / "bin/dxil-opt")

    def test_cpp_with_the_static_library_beside_a_static_llvm_and_as_its_own_child(self):
        [include, *llvm] = words(LLVM_CONFIG, "--link-static", "--includedir", "--libfiles", "core")
        llvm += ["-isystem", include, "-lz", "-lzstd"]
        ours = [word.replace("-ldxil_opt", "-l:libdxil_opt.a") for word in pkg_config("--cflags", "--libs", "--static")]
        self.run_here("c++", *STRICT, "-xc++", HERE / "user.c", "-xnone", "-o", "user", *llvm, *ours)
        self.run_user("./user")

    def test_the_libraries_show_the_functions_of_the_header_and_nothing_else(self):
        declared = set(re.findall(r"\b(dxil_opt_\w+)\(", (prefix() / "include/dxil_opt.h").read_text()))
        self.assertIn("dxil_opt_compile", declared)
        for name, table in [("libdxil_opt.so", "--dynamic"), ("libdxil_opt.a", "--extern-only")]:
            symbols = ["nm", "--format=just-symbols", table, prefix() / "lib" / name]
            self.assertEqual(set(words(*symbols, "--defined-only")), declared)
            self.assertEqual([it for it in words(*symbols, "--undefined-only") if "llvm" in it.lower()], [])

    def test_a_panic_is_still_caught_after_a_static_library_is_joined(self):
        # No input is known to make the compiler panic, so a small library takes its place.
        catch = "std::panic::catch_unwind(|| panic!()).map_or(0, |()| 1)"
        self.write("a.rs", f'#[no_mangle] extern "C" fn dxil_opt_serve() -> i32 {{ {catch} }}')
        self.write("main.c", "int dxil_opt_serve(void); int main(void) { return dxil_opt_serve(); }")
        run("rustc", "--crate-type=staticlib", self.folder / "a.rs", "--out-dir", self.folder, cwd=REPOSITORY)
        self.run_here(REPOSITORY / "scripts/static-library", "liba.a", "joined.a")
        self.run_here("cc", "main.c", "joined.a", "-o", "tool")
        self.run_here("./tool")

    def test_the_example_of_the_manual_builds_by_pkg_config(self):
        self.write("main.c", example("c"))
        self.run_here("sh", "-ec", example("sh"), env=os.environ | {"PREFIX": str(prefix())})
        self.assertRegex(self.run_here("./tool"), rb"^\d+ bytes\n$")

    def test_the_example_of_the_manual_builds_by_cmake_with_either_library(self):
        self.write("main.c", example("c"))
        static = "add_executable(whole main.c)\ntarget_link_libraries(whole PRIVATE DxilOpt::static)\n"
        self.write("CMakeLists.txt", example("cmake") + static)
        self.run_here("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix()}")
        self.run_here("cmake", "--build", "build")
        for program in ["build/tool", "build/whole"]:
            self.assertRegex(self.run_here(program), rb"^\d+ bytes\n$")

    def test_what_is_linked_in_has_its_notice(self):
        licences = prefix() / "share/doc/dxil-opt/licences"
        for pattern in ["llvm-22-dev", "libclc-22", "libstdc++*", "rust/COPYRIGHT*", "crates/inkwell-*/LICENSE"]:
            self.assertEqual(len(list(licences.glob(pattern))), 1, pattern)
