"""The child process of a Compiler. It is a script that imports no package, so that it starts fast."""

import ctypes
import sys

if __name__ == "__main__":
    sys.exit(ctypes.CDLL(sys.argv[1]).dxil_opt_serve())
