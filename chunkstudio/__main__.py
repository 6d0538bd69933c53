"""The program's entry. It imports next to nothing, so that Ctrl+C is quiet from the start."""

import gc
import os
import sys

from chunkstudio.base.interrupts import ending_at_once

# Imports make objects that last, and at Python's own threshold it visits each many times.
_NEW_OBJECTS_A_COLLECTION = 200_000


def start() -> None:
    # Idle threads of OpenBLAS spin for 2**20 cycles, and not for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    usual_thresholds = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS_A_COLLECTION)
    with ending_at_once():
        from chunkstudio.cli.app import main, opens_window
    is_command = not opens_window(sys.argv[1:])
    if not is_command:
        gc.set_threshold(*usual_thresholds)
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        if is_command:
            gc.freeze()  # Or Python frees every module's objects one by one, as it exits.


if __name__ == "__main__":
    start()
