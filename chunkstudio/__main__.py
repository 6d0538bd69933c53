"""The program's entry. It imports next to nothing, so that Ctrl+C is quiet from the start."""

from chunkstudio.base.interrupts import ending_at_once


def start() -> None:
    with ending_at_once():
        from chunkstudio.cli.app import main
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    start()
