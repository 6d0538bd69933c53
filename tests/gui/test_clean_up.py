"""A day's work: open a file, fix its errors by keyboard, survive a crash, export only the fixes."""

import shutil

from PySide6.QtWidgets import QFileDialog

from chunkstudio.base.folders import HOME_VARIABLE
from chunkstudio.base.resources import resource_path


def spoiled_lines():
    """The news sample with tabs, CRLF, one more column, and some "the" labelled as a verb."""
    rows = [line.split() for line in resource_path("samples", "news.conll").read_text().split("\n")]
    articles = [row for row in rows if row == ["the", "DT", "B-NP"]]
    for row in articles[::40]:
        row[2] = "B-VP"
    return ["\t".join([*row, f"line{n}\r\n"]) if row else "\r\n" for n, row in enumerate(rows)]


def test_a_clean_up(user, launch, home, tmp_path, monkeypatch):
    lines, source, fixed = spoiled_lines(), tmp_path / "news.conll", tmp_path / "fixed.conll"
    source.write_bytes("".join(lines).encode())
    user.open_file(source)
    opened = user.studio.current

    def spoiled(corpus):
        pairs = zip(corpus.words.strings(), corpus.chunks.strings(), strict=True)
        return list(pairs).count(("the", "B-VP"))

    user.go_to("Annotate", "Suspects")
    user.click("Find errors")
    user.wait()
    user.press("A", "A", "A", "S")
    assert 0 < spoiled(user.studio.current) < spoiled(opened)

    view = user.go_to("Corpus").view
    user.press("Ctrl+F")
    user.type("the&label:VP")
    user.press("Return")
    for _ in range(spoiled(user.studio.current)):
        user.press("Ctrl+Right", "[", "N")
    assert spoiled(user.studio.current) == 0

    user.press("Ctrl+F")
    user.type("the town")
    user.press("Return", "E")
    user.type("LOC")
    user.press("Return")
    on_screen = view.corpus
    assert on_screen.chunks.strings().count("B-LOC") == 3

    # A crash leaves what is on the disk at this moment, with nothing closed or flushed.
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(home, tmp_path / "after the crash")))
    user = launch()
    user.click_item(user.window.sidebar.corpora, "news.conll")
    assert user.go_to("Corpus").view.corpus == on_screen
    assert user.studio.project.undo_text.endswith("as LOC")

    user.click("Export")
    user.wait()

    def type_name(_):
        user.press("Ctrl+A")
        user.type(fixed.name)
        user.press("Return")

    with user.answering(type_name, QFileDialog):
        user.click("Export")
    user.wait()
    labels = iter(on_screen.chunks.strings())
    rows = [line.split("\t") for line in lines]
    expected = [[*row[:2], next(labels), row[3]] if row[1:] else row for row in rows]
    assert fixed.read_bytes().decode() == "".join(map("\t".join, expected))
    assert 0 < sum(old != new for old, new in zip(rows, expected, strict=True)) < 60
