import pytest

from tests.formats.mirror import no_network, serving


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch):
        yield


def click_on_start_page(user, text):
    user.go_to("Start")
    user.click(text)
    user.wait()


def test_conll2000_takes_one_click_and_is_added_once(user):
    for _ in range(2):
        click_on_start_page(user, "Get CoNLL-2000")
    added = [name for name in user.studio.project.corpora if name.startswith("CoNLL")]
    assert added == ["CoNLL-2000 train", "CoNLL-2000 test"]
    assert user.studio.current_name == "CoNLL-2000 train"


def test_terms_come_before_any_download(user, home):
    click_on_start_page(user, "WSJ source")
    assert "non-commercial" in user.front.terms.text()
    user.click("Cancel")
    assert not list(home.rglob("*.zip"))

    click_on_start_page(user, "WSJ source")
    user.click("Agree and download")
    user.wait()
    assert user.studio.current_name == "WSJ source"


def test_with_no_network_the_window_says_where_to_put_the_file(user, monkeypatch, home):
    with no_network(monkeypatch):
        click_on_start_page(user, "Get CoNLL-2000")
    assert f"put it in {home / 'cache' / 'downloads'}" in user.notice
