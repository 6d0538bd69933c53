"""What comment lines say: where documents start, and which columns hold which layers."""

import re
from collections.abc import Iterable

from chunkstudio.corpus.document import Document
from chunkstudio.formats.line_ends import usual_line_end
from chunkstudio.formats.options import (
    DECLARATION,
    DECLARATION_KEY,
    ColumnChoice,
    choices_text,
    declared_choices,
)
from chunkstudio.formats.sentence_facts import About, Fact
from chunkstudio.formats.text_files import LINE_END, InputFile

_NEW_DOCUMENT = re.compile(r"#+\s*newdoc(?:[ _]id\s*=(.*)|\s*$)")
_KEY_AND_VALUE = re.compile(r"#++([^=]*+)=(.*)")
_OF_DOCUMENT = re.compile(r"(meta::|newdoc[ _])(?=.)")
_OF_SENTENCE = re.compile(r"(sent_id|text|newpar)(\b|_)")
_FACT = re.compile(r"#+\s*(?:(?:sent(?:ence)?[_ ]?)?id|(annotator))\b\s*[=:\s]\s*(\S.*)", re.I)
_OF_FILE = re.compile(rf"global\.|{DECLARATION_KEY}$")
_DECLARATION_LINE = re.compile(rf"# {DECLARATION_KEY} = ({DECLARATION.pattern})(?:{LINE_END})")


class DocumentMarks:
    """Gathers a file's documents, and the `facts` of its sentences, as its lines go by.

    Of the comments beside ``# newdoc``, a document's own are those marked so, and those that
    come before the sentence's and that no other sentence has.
    """

    def __init__(self) -> None:
        self.facts: list[Fact] = []
        self._marks: list[tuple[int, str, dict[str, str]]] = []
        self._sentence_keys: set[str] = set()
        self._last_line = -1
        self._is_beside_mark = self._is_past_heading = False

    def mark(self, line: int, document_id: str = "") -> None:
        self._marks.append((line, document_id, {}))

    def comment(self, line: int, text: str) -> None:
        if line != self._last_line + 1:
            self._is_beside_mark = False
        self._last_line = line
        if fact := _FACT.match(text):
            self.facts.append(Fact(line, About.ANNOTATOR if fact[1] else About.ID, fact[2]))
        if opening := _NEW_DOCUMENT.match(text):
            self.mark(line, (opening[1] or "").strip())
            self._is_beside_mark, self._is_past_heading = True, False
        elif self._marks and (pair := _KEY_AND_VALUE.fullmatch(text)):
            self._note(pair[1].strip(), pair[2].strip())

    def documents(self) -> list[tuple[int, Document]]:
        """Each with the line of its mark."""
        return [(line, Document(name, self._own(pairs))) for line, name, pairs in self._marks]

    def _note(self, key: str, value: str) -> None:
        if not self._is_beside_mark:
            self._sentence_keys.add(key)
            return
        self._is_past_heading |= _OF_SENTENCE.match(key) is not None
        if _OF_DOCUMENT.match(key) or not (self._is_past_heading or _OF_FILE.match(key)):
            self._marks[-1][2][key] = value

    def _own(self, pairs: dict[str, str]) -> dict[str, str]:
        keys = (key for key in pairs if key and key not in self._sentence_keys)
        return {_OF_DOCUMENT.sub("", key, count=1): pairs[key] for key in keys}


def declared_layers(file: InputFile) -> list[ColumnChoice]:
    """What a first line such as ``# layers = case:tags=3`` says."""
    line = _DECLARATION_LINE.match(file.text)
    return declared_choices(line and line[1])


def without_declaration(text: str) -> str:
    line = _DECLARATION_LINE.match(text)
    return text[line.end() :] if line else text


def with_declaration(text: str, choices: Iterable[ColumnChoice]) -> str:
    return f"# {DECLARATION_KEY} = {choices_text(choices)}{usual_line_end(text)}{text}"
