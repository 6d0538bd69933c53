import pytest

ENTITIES = "Tromsø NNP B-NP B-LOC\n<b>froze</b> VBD B-VP O\n"


def import_with_options(user, path):
    with user.choosing_file(path):
        user.press("Ctrl+I")
    user.wait()
    return user.front


def choose(user, field, text):
    user.choose(field, text)
    user.wait()


def test_opening_a_file_adds_it_and_says_what_it_holds(user, tmp_path):
    (tmp_path / "a.conll").write_text(ENTITIES, encoding="utf-8")
    user.open_file(tmp_path / "a.conll")
    assert user.studio.current[0].chunks == ["B-NP", "B-VP"]
    assert (
        user.notice == "Opened a.conll: 1 sentence, 2 tokens, with the layers pos, chunk and ner."
    )


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"\0\1\2", "binary"), (b"a DT O\nb O\n", ":2: ")]
)
def test_a_bad_file_is_named_and_the_window_carries_on(user, tmp_path, content, cause):
    before = list(user.studio.project.corpora)
    (tmp_path / "a.conll").write_bytes(content)
    user.open_file(tmp_path / "a.conll")
    assert cause in user.notice
    assert list(user.studio.project.corpora) == before


@pytest.mark.parametrize(
    "content",
    [
        *(ENTITIES.encode("latin-1"), ENTITIES.encode("utf-16-le")),
        *(b"this is no corpus", b"1,a,DT,O\n1,b,NN,B-NP\n", b'{"Wort": 1}'),
    ],
)
def test_advice_names_an_option_on_the_command_line_alone(user, command, tmp_path, content):
    (tmp_path / "a.conll").write_bytes(content)
    printed = command("convert", tmp_path / "a.conll", "-").err
    user.open_file(tmp_path / "a.conll")
    assert f"{user.notice.removesuffix('.')}, as in --" in printed
    user.click("Import with options")
    user.wait()
    assert "Cannot read it" in user.front.fault.text()
    assert " --" not in user.front.fault.text()


def test_a_failed_opening_leads_to_the_dialog_that_corrects_it(user, tmp_path):
    (tmp_path / "a.conll").write_bytes(ENTITIES.encode("latin-1"))
    user.open_file(tmp_path / "a.conll")
    user.click("Import with options")
    user.wait()
    dialog = user.front
    assert "line 1" in dialog.fault.text()
    assert "Troms\ufffd" in dialog.lines.toPlainText()
    assert not dialog.go_ahead.isEnabled()

    choose(user, "Encoding", "Western (Latin-1)")
    assert user.find("Column 3").currentText() == "Auto: Spans"
    assert user.find("Layer of Column 4").placeholderText() == "ner"
    user.fill("Layer of Column 4", "places")
    choose(user, "Column 3", "No layer")
    choose(user, "Column 2", "No layer")
    assert not user.find("Layer of Column 2").isEnabled()
    user.click("Import")
    assert user.studio.current.layers == ["places"]
    assert user.studio.current[0] == (["Tromsø", "<b>froze</b>"], None, ["B-LOC", "O"])


def test_a_column_with_a_fault_is_shown_and_can_be_insisted_on(user, tmp_path):
    (tmp_path / "a.conll").write_text("a DT B-NP B-LOC\nb NN I-NP 0\nc NN O O\n")
    dialog = import_with_options(user, tmp_path / "a.conll")
    assert dialog.notice.text().startswith("Column 4 is not read as a layer. At line 2")
    choose(user, "Column 4", "Spans")
    assert "line 2: '0' is a zero" in dialog.fault.text()
    choose(user, "Column 4", "Tags")
    user.click("Import")
    assert user.studio.current.labels("tag") == [["B-LOC", "0", "O"]]


def test_a_table_with_a_header_of_its_own(user, tmp_path):
    (tmp_path / "a.csv").write_text("Satz;Wort;Art\n1;Es;PPER\n2;Ja;ITJ\n")
    import_with_options(user, tmp_path / "a.csv")
    for column, use in (("Wort", "Words"), ("Satz", "Sentence"), ("Art", "Tags")):
        choose(user, column, use)
    user.press("Return")
    assert list(user.studio.current) == [(["Es"], ["PPER"], None), (["Ja"], ["ITJ"], None)]


def test_format_and_scheme_can_be_corrected(user, tmp_path):
    (tmp_path / "a.txt").write_text("a I-NP\nb. O\n")
    dialog = import_with_options(user, tmp_path / "a.txt")
    assert user.find("Scheme").currentText() == "Auto: IOB1"
    choose(user, "Scheme", "IOB2")
    assert dialog.preview.corpus[0].chunks == ["I-NP", "O"]
    choose(user, "Format", "Plain text")
    user.click("Already tokenised")
    user.wait()
    assert dialog.preview.corpus[1].words == ["b.", "O"]
    user.click("Cancel")
    assert "a.txt" not in user.studio.project.corpora
