"""What the window remembers between runs."""

from dataclasses import asdict, dataclass

from PySide6.QtCore import QSettings

from chunkstudio.base.folders import data_folder


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


@dataclass(frozen=True)
class Display:
    """How every sentence view draws."""

    show_pos: bool = True
    raw_labels: bool = False
    zoom: int = 0

    @classmethod
    def load(cls) -> "Display":
        stored = preferences()
        values = {
            name: stored.value(f"display/{name}", default, type(default))
            for name, default in asdict(cls()).items()
        }
        return cls(**values)  # type: ignore[arg-type]

    def save(self) -> None:
        stored = preferences()
        for name, value in asdict(self).items():
            stored.setValue(f"display/{name}", value)
