"""The menu that sets filters, and the row that shows those in force."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from chunkstudio.corpus.filters import NO_FILTERS, Filters
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.gui.corpus.listing import Listing
from chunkstudio.gui.widgets.controls import button, literal, menu_button, menu_item
from chunkstudio.gui.widgets.layout import row

# By their names in `Filters`.
_SWITCHES = {
    "matching": "With a match",
    "flagged": "Flagged",
    "noted": "With a note",
    "blank": "With no labels",
    "ill_formed": "Ill-formed",
}
_WIDEST_CHIP = 170


def filter_button(listing: Listing) -> QPushButton:
    made = menu_button("Filter", partial(_fill, listing), tip="Show only some sentences")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def toggle_status(listing: Listing, status: Status) -> None:
    listing.change_filters(statuses=listing.filters.statuses ^ {status})


def _fill(listing: Listing, menu: QMenu) -> None:
    filters, studio = listing.filters, listing.view.studio
    corpus, layer = studio.current, studio.current_layer
    menu_item(menu, "All sentences", partial(listing.set_filters, NO_FILTERS))
    menu.addSeparator()
    for status in reversed(Status):
        toggle = partial(toggle_status, listing, status)
        menu_item(menu, status.word.capitalize(), toggle, checked=status in filters.statuses)
    menu.addSeparator()
    for name, title in _SWITCHES.items():
        is_on = getattr(filters, name)
        if is_on or name != "ill_formed" or (layer is not None and layer.kind is Kind.SPANS):
            menu_item(
                menu, title, partial(listing.change_filters, **{name: not is_on}), checked=is_on
            )
    menu.addSeparator()
    for other in corpus.layers_of(layer.kind) if corpus and layer else ():
        if other is not layer:
            is_on = other.name == filters.differs_from
            choose = partial(listing.change_filters, differs_from="" if is_on else other.name)
            menu_item(menu, f"Differs from {other.name}", choose, checked=is_on)


def _in_force(filters: Filters) -> dict[str, str]:
    """The title of each filter that is set, by its name."""
    statuses = " or ".join(status.word for status in sorted(filters.statuses, reverse=True))
    titles = {
        "statuses": statuses.capitalize(),
        **_SWITCHES,
        "differs_from": f"Differs from {filters.differs_from}",
        "documents": f"In {filters.documents}",
    }
    return {name: title for name, title in titles.items() if getattr(filters, name)}


class FilterChips(QWidget):
    """A click on one takes its filter off."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self._listing = listing
        self._chips: dict[str, QPushButton] = {}
        for name in ("statuses", *_SWITCHES, "differs_from", "documents"):
            lift = partial(listing.change_filters, **{name: getattr(NO_FILTERS, name)})
            self._chips[name] = chip = button("", lift, role="chip", tip="Take this filter off")
            chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            chip.setMinimumWidth(1)
        self.setLayout(row(*self._chips.values(), gap=4))
        listing.settled.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        titles, elide = _in_force(self._listing.filters), Qt.TextElideMode.ElideRight
        for name, chip in self._chips.items():
            title = self.fontMetrics().elidedText(titles.get(name, ""), elide, _WIDEST_CHIP)
            chip.setText(literal(f"{title}  \N{MULTIPLICATION SIGN}"))
            chip.setAccessibleName(f"Filter: {titles.get(name)}")
            chip.setVisible(name in titles)
