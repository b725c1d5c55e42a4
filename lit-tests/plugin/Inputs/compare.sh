# Runs each pass that standard input names in opt and in the driver, and fails if they differ.
set -eu
plugin=$1 input=$2 scratch=$3

outcome() {
    "$@" "$input" -o "$scratch.bc" && llvm-dis <"$scratch.bc" || echo refused
}
while read -r name; do
    # opt keeps the name `scalarizer` for its own pass.
    [ "$name" = scalarizer ] && in_opt=dxil-scalarizer || in_opt=$name
    outcome dxil-opt -passes="$name" >"$scratch.driver"
    outcome opt -load-pass-plugin="$plugin" -passes="$in_opt" >"$scratch.opt"
    diff "$scratch.driver" "$scratch.opt" >&2
    echo "same: $name"
done
