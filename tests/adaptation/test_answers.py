"""Fixed uses, patterns and new tags."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from chunkstudio.adaptation.answers import Pattern, Use, Uses
from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.lists import read_lexicon, write_lexicon
from chunkstudio.adaptation.profile import uses_to_read
from chunkstudio.adaptation.tagset import checked_tags
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.models.ensemble import fixes
from chunkstudio.models.storage import load_model, save_model
from tests.adaptation.asking import tags_of
from tests.support import bracketed

TAGSET = Vocabulary(["UH", "RB", "SYM", "IN"])


def text(*sentences):
    return Corpus.from_sentences(Sentence(each.split()) for each in sentences)


KIND_OF = text(
    "it is kind of old .",
    "it is kind of slow .",
    "the price was kind of high .",
    "the rest of the money",
    "one of the banks",
)
FIX = {Use("it is kind", "of", "old ."): ("RB",)}


def test_a_fix_reaches_the_uses_like_it_and_no_others(adapter_for):
    adapter = adapter_for(KIND_OF)
    assert tags_of(adapter, {}, "of") == ["IN"] * 5
    assert tags_of(adapter, FIX, "of")[:2] == ["RB", "RB"]
    assert tags_of(adapter, FIX, "of")[3:] == ["IN", "IN"]
    fixed = adapter.apply(FIX)
    assert fixed.tags["tnt"][adapter.uses("of")[1]] == "RB"
    others = adapter.words.where(lambda word: word != "of")
    assert fixed.tags["ensemble"].take(others) == adapter.baseline["ensemble"].take(others)


def test_a_fix_turns_no_use_to_a_third_tag(adapter):
    before = adapter.baseline["ensemble"]
    for token in adapter.uses("do").tolist():
        after = adapter.apply({adapter.places.use_at(token): ("VB",)}).tags["ensemble"]
        assert set(after.take(~after.matches(before)).strings()) <= {"VB"}


def test_a_fix_teaches_a_text_that_lacks_its_sentence(adapter_for):
    assert tags_of(adapter_for(KIND_OF.select([1, 4])), FIX, "of") == ["RB", "IN"]


def test_each_of_several_equal_sentences_keeps_its_own_fix(adapter_for):
    adapter = adapter_for(text("Right .", "right .", "Right ."))
    uses = [adapter.places.use_at(token) for token in (0, 2, 4)]
    assert [use.occurrence for use in uses] == [1, 2, 3]
    answers = dict(zip(uses, [("UH",), ("JJ",), ("RB",)], strict=True))
    assert tags_of(adapter, answers, "right") == ["UH", "JJ", "RB"]


def test_a_use_is_found_beside_a_word_with_a_space_and_under_a_later_spelling(adapter_for):
    pool = Corpus.from_sentences([Sentence(["um", "10 000", "of", "it"])])
    use = adapter_for(pool).places.use_at(2)
    respelled = adapter_for(pool, mappings=Mappings(spellings={"um": "uh"}))
    assert respelled.places.tokens_of([use, Use("um", "of", "it")]).tolist() == [2, -1]


def test_the_pulls_minimise_the_penalised_loss():
    random = np.random.default_rng(1)
    shares = random.dirichlet(np.ones(3), 8).astype(np.float32)
    contexts = fixes.UseContexts(
        random.integers(2, size=(8, 9)), shares, np.empty((8, 0), "float32")
    )
    labels, kernel = random.integers(3, size=8), contexts.likeness(contexts).astype(float)

    def loss(flat):
        pulls = flat.reshape(8, 3)
        fit = log_softmax(contexts.scores + kernel @ pulls, axis=1)[np.arange(8), labels].sum()
        return (pulls * (kernel @ pulls)).sum() / fixes._STRENGTH / 2 - fit

    found = fixes.Fixes.fit(Column.from_strings(["a"] * 8), contexts, labels)
    assert loss(found.pulls.ravel()) == pytest.approx(minimize(loss, np.zeros(24)).fun, abs=0.01)


def test_the_uses_to_read_begin_with_one_of_each_kind(adapter_for):
    adapter = adapter_for(text(*["it is kind of big ."] * 40, *["one of the banks"] * 20))
    first, second, *_ = uses_to_read(adapter, adapter.apply({}), Uses("of")).tolist()
    assert [adapter.words[token - 1] for token in (first, second)] == ["kind", "one"]


def test_a_pattern_yields_to_a_later_one_and_to_a_word_and_spares_punctuation(adapter_for):
    adapter = adapter_for(text("th- Wh- s- pre- -- the"))
    answers = {"pre-": ("JJ",), Pattern("*-"): ("SYM",), Pattern("?h-"): ("UH",)}
    tags = adapter.apply(answers).tags["ensemble"].strings()
    assert tags[:4] == ["UH", "UH", "SYM", "JJ"]
    assert len(adapter.uses(Pattern("*-"))) == 4
    assert tags[5] == "DT"


def test_a_new_tag_is_given_by_every_tagger_and_scored(adapter_for):
    gold = bracketed("uh/FILLER " + "the/DT company/NN said/VBD " * 4)
    adapter = adapter_for(gold, gold)
    outcome = adapter.apply({"uh": ("new:FILLER",)})
    assert {tags[0] for tags in outcome.tags.values()} == {"FILLER"}
    assert adapter.accuracies(outcome)["ensemble"] == 100


def test_a_word_may_share_its_uses_between_a_new_tag_and_an_old_one(adapter):
    assert set(tags_of(adapter, {"like": ("IN", "new:DM")}, "like")) == {"IN", "DM"}


def test_a_new_tag_must_be_meant_and_is_then_known_in_any_case():
    assert checked_tags(["New:Filler", "uh", "filler"], TAGSET) == ("new:Filler", "UH")
    assert checked_tags(["dm", "new:uh"], TAGSET, ["DM"]) == ("new:DM", "UH")
    for typed, message in [
        ("FILLER", "To add it, write new:FILLER"),
        ("new:", "Write the new tag's name"),
        ("new:_", "Write the new tag's name"),
        ("UH RB SYM IN new:X", "more tags than the source has"),
    ]:
        with pytest.raises(ChunkStudioError, match=message):
            checked_tags(typed.split(), TAGSET)


ALL_KINDS = {
    **FIX,
    Use("", "=Well", '- 1 , "he" said', 2): ("new:DM",),
    Pattern("*-"): ("SYM", "new:DM"),
    "*-": ("UH",),
}


def test_a_saved_tagger_takes_every_kind_to_new_text(adapter_for, tmp_path):
    save_model(
        adapter_for(KIND_OF).tagger(ALL_KINDS | {Pattern("*-"): ("new:DM",)}), tmp_path / "m"
    )
    tags = load_model(tmp_path / "m").label(text("it is kind of new .", "xq-")).pos
    assert (tags[3], tags[6]) == ("RB", "DM")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_every_kind_leaves_and_returns_as_a_list(suffix, tmp_path):
    write_lexicon(ALL_KINDS, path := tmp_path / f"answers.{suffix}")
    assert list(read_lexicon(path, TAGSET).items()) == list(ALL_KINDS.items())


def test_a_list_of_every_kind_as_a_person_types_it(tmp_path):
    (path := tmp_path / "list.csv").write_text(
        "Applies to;Word;Tags;Before;After\nPattern;*ING;dm;;\n;Uh;new:DM;;\nUSE;of;rb;a  kind;\n"
    )
    assert read_lexicon(path, TAGSET) == {
        Pattern("*ing"): ("new:DM",),
        "uh": ("new:DM",),
        Use("a kind", "of", ""): ("RB",),
    }


def test_a_lexicon_with_columns_of_its_own_is_words_as_before(tmp_path):
    (path := tmp_path / "list.csv").write_text("word,tags,before,kind\nf***,UH,NN,oath\n")
    assert read_lexicon(path, TAGSET) == {"f***": ("UH",)}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("of,RB,phrase,,", ":2: applies_to is word, pattern or use, not 'phrase'"),
        ("of,RB,,kind,", ":2: the row has words before or after"),
        ("of,RB IN,use,kind,", ":2: one use has one tag"),
        ("of,RB,use,kind,0", ":2: occurrence counts from 1"),
        ("of,RB,use,kind,\nof,IN,use,kind,1", ":3: this use of of is listed twice"),
    ],
)
def test_a_bad_row_is_named(rows, message, tmp_path):
    (path := tmp_path / "list.csv").write_text(f"word,tags,applies_to,before,occurrence\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_lexicon(path, TAGSET)
