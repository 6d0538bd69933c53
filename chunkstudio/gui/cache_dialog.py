"""How much room the encoders' vectors take, with a limit for them and a way to clear them."""

from PySide6.QtWidgets import QDoubleSpinBox

from chunkstudio.base.progress import Progress
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, hint, label
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, column, form
from chunkstudio.tasks.encoders import LARGEST_LIMIT, cache_use, clear_cache, limit_cache

_WIDTH = 460
_ADVICE = (
    "An encoder reads each sentence once, and its vectors are kept: about 3 GB for a million "
    "words. Past the limit the oldest go. Any that are gone are computed again when needed."
)


class CacheDialog(TaskDialog):
    def __init__(self, studio: Studio) -> None:
        use = cache_use()
        super().__init__(studio, "Encoder cache", "Apply", self._apply)
        self.limit = QDoubleSpinBox(suffix=" GB", decimals=2, maximum=LARGEST_LIMIT)
        self.limit.setValue(use.limit_gigabytes)
        self.clearing = check_box("Delete all the vectors now")
        self.setLayout(
            column(
                *(label(str(use), wrap=True), hint(use.folder), hint(_ADVICE)),
                *(form(("Limit", self.limit)), self.clearing, self.button_row()),
                margin=MARGIN,
            )
        )
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _apply(self) -> None:
        limit, clears = self.limit.value(), self.clearing.isChecked()

        def tidy(_: Progress) -> str:
            if clears:
                clear_cache()
            limit_cache(limit)
            return str(cache_use())

        self.accept()
        self.studio.jobs.start("cache", "Tidying the cache", tidy, self.studio.inform)
