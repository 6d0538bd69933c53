import pytest
from pypdf import PdfReader

from chunkstudio.base.errors import InputError
from chunkstudio.base.resources import resource_path
from chunkstudio.experiments.predictions import unpack_labels
from chunkstudio.tasks.experiments.run_details import read_import
from tests.support import bracketed

GOLD = bracketed("[NP The/DT cat/NN] [VP sat/VBD] ./.", "[NP It/PRP] [VP purred/VBD]", name="gold")
OURS = "B-NP B-NP B-VP O B-NP B-NP"
THEIRS = "B-NP I-NP B-VP B-NP B-NP B-NP"


@pytest.fixture
def saved(tmp_path):
    """Save predicted labels after these columns of the gold corpus."""

    def save(name, predicted, columns=("words", "pos", "chunks"), gold=GOLD):
        rows = zip(*(getattr(gold, c).strings() for c in columns), predicted.split(), strict=True)
        lines = [" ".join(row) for row in rows]
        (tmp_path / name).write_text("\n".join([*lines[:4], "", *lines[4:], ""]))
        return tmp_path / name

    return save


def test_errors_are_counted_by_kind_and_listed_in_their_sentences(command, saved):
    outcome = command("analyse", "errors", saved("ours.txt", OURS), "--out", "-")
    assert outcome.out.splitlines()[1:] == [
        "1,1,boundary,The cat,NP,NP,[NP The cat] [VP sat] .,[NP The] [NP cat] [VP sat] .",
        "2,2,type,purred,VP,NP,[NP It] [VP purred],[NP It] [NP purred]",
    ]
    assert "Errors: 1 boundary, 1 type, 0 missed, 0 spurious" in outcome.err
    assert "VP: precision: 100.00%; recall:  50.00%" in outcome.err


def test_the_confusion_matrix_is_of_chunks_or_of_tokens(command, saved):
    ours = saved("ours.txt", OURS)
    assert command("analyse", "confusion", ours).out.split() == [
        *("gold,NP,VP,(none)", "NP,1,0,1", "VP,1,1,0", "(none),2,0,0")
    ]
    assert "I-NP,1,0,0,0" in command("analyse", "confusion", ours, "--tokens").out


def test_two_systems_are_compared(command, saved, tmp_path):
    ours, theirs = saved("ours.txt", OURS), saved("theirs.txt", THEIRS, ("words", "pos"))
    outcome = command("analyse", "compare", ours, theirs, "--out", tmp_path / "only.csv")
    assert "Difference: -22.22 (95% interval" in outcome.out
    listed = [line.split(",") for line in (tmp_path / "only.csv").read_text().splitlines()[1:]]
    assert [(row[0], row[3]) for row in listed] == [
        (str(ours), "boundary"),
        (str(theirs), "spurious"),
    ]


@pytest.mark.parametrize(
    "columns", [("words",), ("words", "pos"), ("words", "chunks"), ("words", "pos", "chunks")]
)
def test_another_systems_predictions_import_with_or_without_gold(saved, columns):
    row, labels = read_import(saved("Theirs.txt", THEIRS, columns), GOLD, "chunk")
    assert unpack_labels(labels).strings() == THEIRS.split()
    assert (row.parser, row.precision, row.recall) == ("Theirs.txt", 60, 75)
    assert not row.is_stale([GOLD])


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("[NP It/PRP] [VP hissed/VBD]", "sentence 2 has 'hissed' where gold has 'purred'"),
        ("[NP It/PRP purred/VBD]", "in sentence 2 the gold labels are not those of gold"),
        ("[NP It/PRP]", "5 tokens, and gold has 6"),
    ],
)
def test_predictions_for_another_test_set_are_refused(saved, other, cause):
    gold = bracketed("[NP The/DT cat/NN] [VP sat/VBD] ./.", other)
    with pytest.raises(InputError, match=cause):
        read_import(saved("theirs.txt", "B-NP " * gold.token_count, gold=gold), GOLD, "chunk")


def test_a_sentence_becomes_a_vector_figure(command, saved, tmp_path):
    ours, figure = saved("ours.txt", OURS), tmp_path / "sentence.pdf"
    assert "sentences 1 to 2, not 3" in command("analyse", "sentence", ours, 3, figure).err
    assert command("analyse", "sentence", ours, 2, figure).code == 0
    assert "purred" in PdfReader(figure).pages[0].extract_text()


def test_the_best_settings_of_the_published_table_are_those_the_paper_names(command):
    outcome = command("analyse", "best", resource_path("published", "osborne2002.csv"))
    assert "mbl,all,70,k=9," in outcome.out
    assert "maxent,all,70,iterations=20," in outcome.out
    assert "--held-out" in outcome.err


def test_label_distributions_stand_side_by_side(command, saved):
    files = [
        saved(name, labels, ("words", "pos"))
        for name, labels in (("a.txt", OURS), ("b.txt", THEIRS))
    ]
    outcome = command("analyse", "labels", *files, "--pos", "NN", "--pos", "VBD")
    assert outcome.out.splitlines()[1:] == [
        *("NN,B-NP,100.0,0", "NN,I-NP,0,100.0", "VBD,B-NP,50.0,50.0", "VBD,B-VP,50.0,50.0")
    ]
    assert "No word has the POS tag 'XX'" in command("analyse", "labels", *files, "--pos", "XX").err


@pytest.mark.parametrize("name", ["errors", "confusion", "compare", "best", "labels"])
def test_no_table_takes_the_place_of_an_input(name, command, saved):
    ours = saved("ours.txt", OURS)
    before = ours.read_bytes()
    files = [ours, ours] if name == "compare" else [ours]
    assert "one of the inputs" in command("analyse", name, *files, "--out", ours).err
    assert ours.read_bytes() == before
