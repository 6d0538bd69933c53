"""What to tell a user who asks for something that is installed on request."""

import sys


def install_advice(extra: str) -> str:
    if getattr(sys, "frozen", False):
        return f'This bundle lacks it. Install ChunkStudio with pip install ".[{extra}]"'
    # This very Python has ChunkStudio, however it came, so pip fetches only what the extra needs.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'To add it, run: {python} -m pip install "chunkstudio[{extra}]"'
