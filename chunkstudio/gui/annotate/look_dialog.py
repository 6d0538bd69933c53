"""What Apply would change, in groups that the user may untick."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from chunkstudio.annotation.checking.plan import FILLING, GroupName, Plan, share_right
from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.base.arrays import Integers
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.layer import Status
from chunkstudio.figures.description.tiers import Tier, marked
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import hint, label
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, column, row, split
from chunkstudio.tasks.annotating.session import Session
from chunkstudio.tasks.editing.browsing import sentences_by_label
from chunkstudio.tasks.editing.labelling import status_counts

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ADVICE = (
    "“Right” is how often changes as sure as these were right in sentences before you checked "
    "them. What you untick stays unticked."
)


def apply_plan(
    studio: Studio, session: Session, plan: Plan, unticked: Collection[GroupName]
) -> None:
    changed = session.apply(plan, unticked)
    done = f"Changed {counted(changed, 'sentence')}, marked as predicted. One undo takes it back."
    studio.inform(done if changed else "There is nothing to apply yet.")


class LookDialog(TaskDialog):
    def __init__(
        self, studio: Studio, session: Session, plan: Plan, on_closed: Callable[[], object]
    ) -> None:
        super().__init__(studio, "What Apply would change", "Apply", self._apply)
        self._session, self._plan = session, plan
        self._after = plan.corpus.with_column(plan.layer, plan.labels, status=Status.PREDICTED)
        self._leaves: dict[QTreeWidgetItem, GroupName] = {}
        self._filled = sentences_by_label(self._after, plan.layer, plan.filled)
        self._by_label: dict[QTreeWidgetItem, Integers] = {}
        self.tree, self.view, self.summary = QTreeWidget(), SentenceView(studio), label()
        self.tree.setAccessibleName("Changes")
        self.tree.setHeaderLabels(["Change", "Times", "Right"])
        self.tree.setUniformRowHeights(True)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setDefaultSectionSize(64)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for number in (1, 2):
            self.tree.headerItem().setTextAlignment(number, Qt.AlignmentFlag.AlignRight)
        self._fill()
        halves = split("changes", self.tree, self.view, sizes=[400, 680])
        foot = row(advice := hint(_ADVICE), self.button_row(), grow=advice)
        self.setLayout(column(self.summary, halves, foot, margin=MARGIN, grow=halves))
        self.resize(1100, 620)
        # Ticking a change ticks each of its phrases, and they are counted once for all.
        recount = QTimer(self, singleShot=True, interval=0)
        recount.timeout.connect(self._count)
        self.tree.itemChanged.connect(lambda: recount.start())
        self.tree.currentItemChanged.connect(self._preview)
        self.rejected.connect(lambda: session.change(unticked=self._unticked()))
        self.finished.connect(lambda: QTimer.singleShot(0, studio, on_closed))
        self.tree.setCurrentIndex(self.tree.model().index(0, 0))
        self._count()

    def _fill(self) -> None:
        plan, changes = self._plan, dict[str, list[GroupName]]()
        if len(plan.filled):
            item = _item(self.tree, "Label the unlabelled sentences", len(plan.filled), ())
            self._add_leaf(item, FILLING)
            for what, sentences in self._filled.items():
                self._by_label[child := _item(None, f"With {what}", len(sentences), ())] = sentences
                item.addChild(child)
            item.setExpanded(True)
        for name in sorted(plan.groups, key=lambda name: -len(plan.groups[name])):
            changes.setdefault(name[0], []).append(name)
        fixes = {
            x: [fix for name in names for fix in plan.groups[name]] for x, names in changes.items()
        }
        for change in sorted(changes, key=lambda each: -len(fixes[each])):
            parent = _item(self.tree, change, len(fixes[change]), fixes[change])
            parent.setFlags(parent.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            for name in changes[change]:
                self._add_leaf(
                    _item(None, name[1], len(plan.groups[name]), plan.groups[name]), name, parent
                )

    def _add_leaf(
        self, item: QTreeWidgetItem, name: GroupName, parent: QTreeWidgetItem | None = None
    ) -> None:
        item.setCheckState(0, _UNTICKED if name in self._session.place.unticked else _TICKED)
        self._leaves[item] = name
        if parent is not None:
            parent.addChild(item)

    def _unticked(self) -> frozenset[GroupName]:
        """With those of earlier looks that this plan does not have."""
        earlier = self._session.place.unticked.difference(self._leaves.values())
        return earlier | {x for item, x in self._leaves.items() if item.checkState(0) == _UNTICKED}

    def _count(self) -> None:
        fixes, share, filled = self._plan.summary(self._unticked())
        parts = [f"{counted(fixes, 'change')} to the given labels."] * bool(self._plan.groups)
        parts += [] if share is None else [f"About {share:.0%} should be right."]
        if filled:
            learnt = counted(status_counts(self._session.checks.layer)[Status.CHECKED], "check")
            sentences = counted(filled, "sentence")
            parts.append(f"Labels for {sentences} that came with none, learnt from {learnt}.")
        self.summary.setText(" ".join(parts) or "Nothing is ticked.")
        self.go_ahead.setEnabled(bool(fixes or filled))

    def _preview(self, item: QTreeWidgetItem) -> None:
        plan, items = self._plan, [item.child(each) for each in range(item.childCount())] or [item]
        names = [self._leaves[each] for each in items if each in self._leaves]
        fixes = [fix for name in names for fix in plan.groups.get(name, ())]
        chosen = np.zeros(plan.corpus.token_count, dtype=bool)
        for fix in fixes:
            chosen[fix.start : fix.stop] = True
        tiers = [Tier(plan.corpus, "now", marked(chosen), layer=plan.layer)] * bool(fixes)
        tiers.append(Tier(self._after, "after", layer=plan.layer))
        # Of the sentences that are filled, those with a label tell most.
        with_labels = np.concatenate([plan.filled[:0], *self._filled.values()])
        filled = np.unique(with_labels) if len(with_labels) else plan.filled
        shown = plan.sentences_of(fixes) if fixes else self._by_label.get(item, filled)
        self.view.show_tiers(tiers, shown)

    def _apply(self) -> None:
        apply_plan(self.studio, self._session, self._plan, self._unticked())
        self.accept()


def _item(
    tree: QTreeWidget | None, text: str, count: int, fixes: Sequence[Suggestion]
) -> QTreeWidgetItem:
    share = share_right(fixes)
    item = QTreeWidgetItem([text, f"{count:,}", "" if share is None else f"{share:.0%}"])
    for number in (1, 2):
        item.setTextAlignment(number, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    if tree is not None:
        tree.addTopLevelItem(item)
    return item
