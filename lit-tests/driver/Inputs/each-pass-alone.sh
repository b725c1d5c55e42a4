# Runs each pass of a list on a module, and verifies the result with stock LLVM.
set -eu
while read -r pass; do
    # These need inlined or scalar code, and refuse this module.
    case $pass in dxil-check-calls | dxil-op-lower | dxil-legalize-integers) continue ;; esac
    echo "$pass"
    dxil-opt -S "-passes=$pass" "$1" -o "$2.ll"
    opt -passes=verify -disable-output "$2.ll"
done < "$2"
