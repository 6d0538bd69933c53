import shlex

from pypdf import PdfReader
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QScrollArea

import chunkstudio as cs
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.reading import read_corpus
from chunkstudio.noise.registry import NOISE_MODELS, apply_noise
from tests.support import bracketed


def shown(user):
    user.wait()
    return user.workspace.view.tiers[1].corpus


def test_the_preview_follows_the_slider_the_model_and_the_seed(user):
    fields, clean = user.go_to("Noise").fields, user.studio.current
    assert shown(user) == apply_noise(clean, "white", 25, 1).corpus
    width, middle = fields.slider.width(), fields.slider.height() // 2
    user.drag(fields.slider, QPoint(width // 4 + 3, middle), QPoint(3 * width // 4, middle))
    user.choose(fields.model, "all")
    user.click("Reroll the seed")
    rate, seed = fields.rate.value(), fields.seed.value()
    assert rate > 60
    assert seed != 1
    assert shown(user) == apply_noise(clean, "all", rate, seed).corpus
    assert "pauses" in user.workspace.counts.text()


def test_only_changed_sentences_are_listed_on_request(user):
    workspace = user.go_to("Noise")
    user.fill("Rate", 1)
    user.click("Show only changed sentences")
    pairs = enumerate(zip(user.studio.current, shown(user), strict=True))
    assert workspace.view.sentences.tolist() == [n for n, (clean, noisy) in pairs if clean != noisy]


def test_the_noisy_copy_can_be_kept_and_its_command_repeats_it(
    user, command, tmp_path, monkeypatch
):
    user.choose(user.go_to("Noise").fields.model, "annotator")
    user.click("Keep as corpus")
    user.wait()
    assert user.studio.project.corpora["Sample train annotator 25"] == shown(user)
    assert "chunks" in user.workspace.counts.text()
    user.menu("Edit", "Copy as command")
    user.wait()
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(QApplication.clipboard().text())[1:]).code == 0
    assert read_corpus("noisy.conll") == shown(user)


def test_a_clean_and_noisy_pair_exports_as_a_figure(user, tmp_path):
    view = user.go_to("Noise").view
    user.wait()
    user.click_word(view, 1, 0)
    user.menu("Noise", "Export sentence as figure")
    user.wait()
    assert user.find("Last word").value() == len(user.studio.current[1].words)
    user.fill("First word", 2)
    user.fill("Last word", 4)
    with user.choosing_file(tmp_path / "pair.pdf"):
        user.click("Save")
    user.wait()
    text = PdfReader(tmp_path / "pair.pdf").pages[0].extract_text()
    assert [word in text for word in user.studio.current[1].words[:4]] == [0, 1, 1, 1]
    assert "noisy" in text


def test_a_corpus_without_labels_gets_a_message(user):
    user.studio.add_corpus(bracketed("Owls/NNS").without_layer("chunk").without_layer("pos"))
    view = user.go_to("Noise").view
    assert view.placeholder == "typed has no layer."
    user.click("Keep as corpus")
    assert user.notice == "typed has no layer."


def test_noise_starts_on_the_layer_in_hand_and_goes_to_any_other(user):
    corpus = bracketed(*["[NP Ann/NNP] sleeps/VBZ"] * 9).with_labels("ner", [["B-PER", "O"]] * 9)
    user.studio.set_layer(user.studio.add_corpus(corpus), "ner")
    workspace = user.go_to("Noise")
    user.choose(workspace.fields.model, "annotator")
    for layer, unit, example in (("ner", "9 spans", "PER"), ("pos", "18 t", "NNP")):
        noisy = shown(user)
        assert [name for name in corpus.layers if noisy.labels(name) != corpus.labels(name)] == [
            layer
        ]
        assert [tier.shown_layer.name for tier in workspace.view.tiers] == [layer, layer]
        assert unit in workspace.counts.text()
        assert workspace.key.entries[0][1] == example
        assert workspace.command_line()[3:5] == ["--layer", layer]
        user.choose(workspace.fields.layer, "pos")


def test_a_bad_filler_is_not_blamed_on_the_corpus(user):
    view = user.go_to("Noise").view
    user.choose("Noise", "filled")
    user.wait()
    user.click("Fillers and function words")
    user.fill("Filler", "you know")
    user.wait()
    assert view.placeholder == "The filler and its tag must each be one word."


def test_the_counts_fit_the_panel_with_a_large_corpus(user, news):
    large = Corpus.concatenate([news] * 50)
    user.studio.add_corpus(apply_noise(large, "annotator", 50, 1).corpus.renamed("crowd"))
    user.studio.add_corpus(large.renamed("large"))
    workspace = user.go_to("Noise")
    (panel,) = [a for a in workspace.findChildren(QScrollArea) if a.isAncestorOf(workspace.counts)]
    for model in NOISE_MODELS:
        user.choose(workspace.fields.model, model)
        user.wait()
        assert "sentences changed" in workspace.counts.text()
        assert workspace.counts.minimumSizeHint().width() <= panel.viewport().width()


def test_real_errors_are_mixed_in_and_any_two_labellings_are_stacked(
    user, entities, command, tmp_path, monkeypatch
):
    wrong, right = entities
    user.studio.add_corpus(right.renamed("gold"))
    workspace = user.go_to("Noise")
    user.choose("Noise", "real")
    user.wait()
    assert "needs another labelling" in workspace.view.placeholder
    user.studio.project.add_corpus(wrong.renamed("crowd"))
    user.choose("Other corpus", "crowd")
    user.fill("Rate", 100)
    assert shown(user).labels("ner") == wrong.labels("ner")
    user.fill("Rate", 50)
    user.menu("Edit", "Copy as command")
    user.wait()
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(QApplication.clipboard().text())[1:]).code == 0
    assert read_corpus("noisy.conll").labels("ner") == shown(user).labels("ner")

    user.choose("Against", "Other labels")
    user.click("Show only changed sentences")
    user.wait()
    pairs = enumerate(zip(right.labels("ner"), wrong.labels("ner"), strict=True))
    assert workspace.view.sentences.tolist() == [n for n, (one, other) in pairs if one != other]
    assert [tier.title for tier in workspace.view.tiers] == ["gold", "crowd"]
    assert f"F {cs.score(right, wrong, layer='ner').f1:.1f}" in workspace.counts.text()


def test_reopening_restores_the_noise(user, launch, news):
    user.studio.add_corpus(news)
    user.go_to("Noise")
    user.choose("Noise", "repeat")
    user.fill("Rate", 51)
    user.window.close()
    corruption = launch().workspace.fields.corruption()
    assert (corruption.model, corruption.rate) == ("repeat", 51)
