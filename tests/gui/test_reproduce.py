import pytest
from PySide6.QtGui import QDesktopServices

from chunkstudio.formats.datasets.archives import Archive


@pytest.fixture(autouse=True)
def dialog(user, news, dialogue, tmp_path, monkeypatch):
    monkeypatch.setattr(Archive, "is_on_this_computer", False)
    for corpus in (news, dialogue):
        user.studio.add_corpus(corpus.select(range(15)))
    user.menu("File", "Reproduce both papers")
    user.fill("Write into", tmp_path)
    user.fill("Data folder", "")


def test_corpora_of_the_project_become_a_report_that_a_click_opens(user, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    user.choose("Tagged news", "news.conll")
    user.choose("Dialogue, pool", "dialogue.conll")
    user.choose("Tagged dialogue, test", "dialogue.conll")
    user.click("Start")
    user.wait()
    assert "Skipped for lack of a corpus: Osborne" in user.notice
    user.click("Open report")
    assert opened == [str(tmp_path / "report.html")]
    assert "news.conll" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_with_no_corpora_it_says_where_to_get_them(user):
    user.click("Start")
    user.wait()
    assert "Get CoNLL-2000" in user.notice


def test_a_rehearsal_is_not_started_twice(user, tmp_path):
    user.click("Only rehearse, on the bundled sample")
    user.click("Start")
    user.wait_until((tmp_path / "runs" / "white.csv").exists)
    user.menu("File", "Reproduce both papers")
    assert "being reproduced now" in user.notice
    # Quitting would otherwise wait for the whole rehearsal, as it does for any file being written.
    with user.pressing("Quit now"):
        user.window.close()
    assert not (tmp_path / "report.html").exists()
