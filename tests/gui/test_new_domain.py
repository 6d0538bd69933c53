"""A day's work: a raw transcript goes in, and tagged text, a tagger and chunks come out."""

from collections import Counter

from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.storage import load_model


def test_from_a_raw_transcript_to_tagged_text_and_a_tagger(user, dialogue, tmp_path):
    transcript = tmp_path / "transcript.txt"
    transcript.write_text("".join(" ".join(each.words) + "\n" for each in dialogue))
    gold = {}
    for word, tag in zip(dialogue.words.strings(), dialogue.pos.strings(), strict=True):
        gold.setdefault(word.lower(), Counter())[tag] += 1

    def plausible(corpus):
        pairs = zip(corpus.words.strings(), corpus.pos.strings(), strict=True)
        return sum(tag in gold.get(word.lower(), ()) for word, tag in pairs) / corpus.token_count

    user.open_file(transcript)
    screen = user.go_to("Adapt")
    page = screen.questions
    assert screen.fields.target.corpus.pos is None
    user.click("Start")
    user.wait()
    before = plausible(page.effects.view.corpus)

    while len(screen.runner.loop.answers) < 25:
        if page.word in gold and page.uses.token is None:
            user.type(" ".join(tag for tag, _ in gold[page.word].most_common(2)))
            user.press("Return")
        else:
            user.press("Alt+Right")
    user.wait()
    (disagreement,) = page.effects.plot.figure.curves
    assert disagreement.points[-1].x == 25
    assert disagreement.points[-1].y < disagreement.points[0].y

    user.menu("Adapt", "Export tagged text")
    user.wait()
    user.export_to(tmp_path / "tagged.conll")
    tagged = read_corpus(tmp_path / "tagged.conll")
    assert tagged.pos == page.effects.view.corpus.pos
    assert plausible(tagged) > before + 0.1

    with user.choosing_file(tmp_path / "tagger.csmodel"):
        user.menu("Adapt", "Export tagger")
    user.wait()
    assert load_model(tmp_path / "tagger.csmodel").label(read_corpus(transcript)) == tagged

    user.menu("Adapt", "Label spans of tagged text")
    user.wait()
    user.click("Label")
    user.wait()
    chunked = user.studio.current
    assert chunked.pos == tagged.pos
    assert "B-NP" in chunked.chunks.strings()
