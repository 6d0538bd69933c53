"""One use of a word amid all of the tagged text."""

import numpy as np
from PySide6.QtWidgets import QDialog, QDialogButtonBox

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.tiers import marked
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.layout import GAP, column

_SENTENCES_BEFORE = 3


class ContextDialog(QDialog):
    def __init__(self, studio: Studio, tagged: Corpus, token: int) -> None:
        super().__init__(studio.window)
        self.setWindowTitle(f"{tagged.words[token]} in {tagged.name}")
        self.view = SentenceView(studio)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.setLayout(column(self.view, buttons, margin=GAP, grow=self.view))
        self.resize(900, 600)
        buttons.rejected.connect(self.reject)
        self.view.entered.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self.view.show_corpus(tagged, marks=marked(np.arange(tagged.token_count) == token))
        sentence = tagged.sentence_of(token)
        word = token - tagged.bounds(sentence)[0]
        self.open()
        self.view.restore(max(sentence - _SENTENCES_BEFORE, 0), sentence, word)
        self.view.reveal_selection()
        self.view.setFocus()
