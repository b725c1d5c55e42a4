"""The C library, whose bindings maturin generates."""

from typing import Any

ffi: Any
lib: Any
