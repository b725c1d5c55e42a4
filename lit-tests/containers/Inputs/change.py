"""Changes a container: change.py IN OUT (cut N | put OFFSET HEX | replace TEXT TEXT | bitcode PART)."""

import struct
import sys
from pathlib import Path

source, target, how, *words = sys.argv[1:]
data = Path(source).read_bytes()
if how == "cut":
    data = data[: int(words[0])]
elif how == "put":
    new, at = bytes.fromhex(words[1]), int(words[0])
    data = data[:at] + new + data[at + len(new) :]
elif how == "replace":
    data = data.replace(words[0].encode(), words[1].encode(), 1)
else:
    offsets = struct.unpack_from(f"<{struct.unpack_from('<I', data, 28)[0]}I", data, 32)
    start = next(at for at in offsets if data[at : at + 4] == words[0].encode()) + 8
    data = data[start : start + struct.unpack_from("<I", data, start - 4)[0]][24:]
Path(target).write_bytes(data)
