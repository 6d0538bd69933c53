"""What to tell a user who asks for something that is installed on request."""

import sys


def install_advice(extra: str) -> str:
    if getattr(sys, "frozen", False):
        return f'This bundle lacks it. Install ChunkStudio with pip install ".[{extra}]"'
    return f'In ChunkStudio\'s folder, run: .venv/bin/pip install ".[{extra}]"'
