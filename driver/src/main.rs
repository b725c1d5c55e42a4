//! The `dxil-opt` command.

fn main() -> std::process::ExitCode {
    dxil_opt::run_command()
}
