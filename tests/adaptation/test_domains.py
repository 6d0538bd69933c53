import pytest

from chunkstudio.adaptation.domains import Domains, Mappings
from chunkstudio.adaptation.lists import read_lexicon, read_mapping, write_lexicon, write_mapping
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.column import Vocabulary
from tests.support import bracketed

TAGSET = Vocabulary(["UH", "RB", ",", "PRP$", "-LRB-", "''"])


def test_mappings_change_tags_and_spellings_once(news):
    target = bracketed("Mmhmm/UH go/VBI mmhmm/UH mhm/VB")
    mappings = Mappings({"VBI": "VB", "VB": "VBP"}, {"mmhmm": "mhm", "mhm": "hm"})
    mapped = Domains.of(news, target, mappings=mappings).pool[0]
    assert mapped[:2] == (["Mhm", "go", "mhm", "hm"], ["UH", "VB", "UH", "VBP"])


@pytest.mark.parametrize(
    ("tags", "expected"),
    [({"vbi": "vb"}, "VB NN"), ({"Vbi": "VB", "NN": "nn"}, "VB nn"), ({"nn": "noun"}, "VBI noun")],
)
def test_a_tag_map_may_be_typed_in_any_case(news, tags, expected):
    domains = Domains.of(news, bracketed("go/VBI home/NN"), mappings=Mappings(tags))
    assert domains.pool[0].pos == expected.split()


def test_another_tagset_is_refused_until_it_is_mapped(news):
    target = bracketed("dogs/NOUN bark/VERB cats/NOUN ./.")
    with pytest.raises(ChunkStudioError, match=r"tagsets do not match.*3 of 4.*: NOUN, VERB\."):
        Domains.of(news, target, target)
    mapped = Domains.of(news, target, target, Mappings({"NOUN": "NN", "VERB": "VB"}))
    assert mapped.tagset_warning() == ""


def test_a_few_foreign_tags_get_a_warning(news):
    target = bracketed("go/VBI " + "on/IN " * 20)
    assert "lacks: VBI." in Domains.of(news, target, target).tagset_warning()


def test_a_standard_tagset_is_completed_and_no_other(news):
    assert "UH" not in news.pos.vocabulary
    assert "UH" in Domains.of(news, news).tagset
    assert Domains.of(bracketed("Hund/NN lief/VVFIN"), news).tagset == ("NN", "VVFIN")


def test_a_source_needs_tags(news):
    with pytest.raises(ChunkStudioError, match="no POS tags, which the source needs"):
        Domains.of(news.without_layer("pos"), news)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_lists_survive_their_files(suffix, tmp_path):
    path = tmp_path / f"list.{suffix}"
    answers = {
        "well": ("UH", "RB"),
        ",": (",",),
        '"': ("''",),
        "=1+1": ("-LRB-",),
        "007": ("PRP$",),
    }
    write_lexicon(answers, path)
    assert list(read_lexicon(path, TAGSET).items()) == list(answers.items())
    write_mapping({"(": "-LRB-", "VBI": "VB"}, path)
    assert read_mapping(path) == {"(": "-LRB-", "VBI": "VB"}


def test_a_lexicon_as_a_person_types_it(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_bytes(b"My words\r\n\r\nTags;Word\r\nuh  rb;Well\r\n;\r\nUH RB;well\r\n")
    assert read_lexicon(path, TAGSET) == {"well": ("UH", "RB")}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("yeah,UHH", ":2: UHH is not a tag"),
        ("yeah,", ":2: An answer needs at least one tag"),
        (",UH", ":2: the word is missing"),
        ("well,UH\nWell,RB", ":3: well is listed twice"),
    ],
)
def test_a_bad_lexicon_names_its_line(rows, message, tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text(f"word,tags\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_lexicon(path, TAGSET)


@pytest.mark.parametrize(
    ("rows", "message"), [("A,B\nA,C", ":3: A is mapped twice"), ("A,", ":2: ")]
)
def test_a_bad_mapping_names_its_line(rows, message, tmp_path):
    path = tmp_path / "map.csv"
    path.write_text(f"from,to\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_mapping(path)
