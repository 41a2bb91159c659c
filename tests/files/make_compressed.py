"""Saves random blocks as DDS files, each with its texels as a decoder other than the driver's has them."""

import random
import struct
import sys

from PIL import Image

folder = sys.argv[1] + "/"
SIDE = 8
random.seed(1)

for name, code, dxgi, block_size in [
    ("bc1", b"DXT1", None, 8),
    ("bc2", b"DXT3", None, 16),
    ("bc3", b"DXT5", None, 16),
    ("bc4", b"ATI1", None, 8),
    ("bc5", b"DX10", 83, 16),
    ("bc7", b"DX10", 98, 16),
]:
    header = struct.pack("<4s7I44x2I4s20x5I", b"DDS ", 124, 0x1007, SIDE, SIDE, 0, 0, 0, 32, 4, code, 0x1000, 0, 0, 0, 0)
    if dxgi:
        header += struct.pack("<5I", dxgi, 3, 0, 1, 0)
    with open(folder + name + ".dds", "wb") as file:
        file.write(header + random.randbytes((SIDE // 4) ** 2 * block_size))
    image = Image.open(folder + name + ".dds")
    if image.mode == "L":
        black = Image.new("L", image.size)
        image = Image.merge("RGB", (image, black, black))
    with open(folder + name + ".rgba", "wb") as file:
        file.write(image.convert("RGBA").tobytes())
