import json
from collections import Counter
from itertools import combinations

import pytest

import chunkstudio as cs
from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import Progress
from chunkstudio.tasks.merging.handing_out import WORK_FORMATS, HandOut
from tests.merging.teams import roster, shown, written

pytestmark = pytest.mark.filterwarnings("ignore:No two")


@pytest.mark.parametrize(("overlap", "copies"), [(0, 2), (30, 2), (50, 3), (100, 4)])
def test_the_overlap_is_as_chosen_and_the_shares_are_even(news, overlap, copies):
    parts = HandOut(list("abcd"), overlap, copies).parts(news).values()
    uses = Counter(each for part in parts for each in part.info.ids.tolist())
    assert (len(uses), {*uses.values()} - {1, copies}) == (len(news), set())
    shared = news.lengths[[number - 1 for number in uses if uses[number] > 1]].sum()
    assert 100 * shared / news.token_count == pytest.approx(overlap, abs=1)
    sizes = [part.token_count for part in parts]
    assert max(sizes) - min(sizes) <= 2 * news.lengths.max()
    met = [{*one.info.ids} & {*other.info.ids} for one, other in combinations(parts, 2)]
    assert all(met) == (overlap > 0)


@pytest.mark.parametrize("overlap", [0, 40])
@pytest.mark.parametrize("file_format", WORK_FORMATS)
def test_work_comes_back_whole_and_in_order_with_its_repeats(tmp_path, file_format, overlap):
    texts = [f"[{('LOC', 'ORG', 'PER')[at % 3]} Oslo] won {at % 4}" for at in range(24)]
    corpus, folder = written("text", *texts), tmp_path / "work"
    paths = cs.hand_out(corpus, 3, folder, overlap=overlap, layers="ner", file_format=file_format)
    for back in (paths[::-1], [folder]):
        found = roster(*map(cs.read, back))
        assert (found.team.disputed.any(), found.unmatched) == (False, [])
        assert shown(cs.merge(back), "chunk") == texts
        assert not any(each.id.startswith("cs") for each in found.team.corpus.documents)


def test_documents_stay_whole_and_get_their_ids_and_text_back(tmp_path):
    for number in range(12):
        (tmp_path / f"report {number}.txt").write_text(f"Oslo  won {number}. It rained.")
    corpus = cs.read(tmp_path)
    paths = cs.hand_out(corpus, "Al, Bo", tmp_path / "work", file_format="doccano")
    assert [path.name for path in paths] == ["Al.jsonl", "Bo.jsonl"]
    for path in paths:
        # As doccano gives them back: under ids of its own.
        records = enumerate(map(json.loads, path.read_text().splitlines()))
        labelled = (each | {"id": at, "label": [[0, 4, "LOC"]]} for at, each in records)
        path.write_text("\n".join(map(json.dumps, labelled)))
    merged = cs.merge([cs.read(path, split_sentences=True) for path in paths])
    homes = [merged.document_of(at) for at in range(len(merged))]
    assert homes == [corpus.document_of(at) for at in range(len(corpus))]


def test_ids_outlast_labelling_a_file_of_words_here(tmp_path):
    corpus = written("text", *["Oslo won"] * 6)
    paths = cs.hand_out(corpus, 2, tmp_path, overlap=0)
    for path, label in zip(paths, ("B-LOC", "B-ORG"), strict=True):
        part = cs.read(path)
        assert not part.layers
        cs.write(part.with_labels("ner", [[label, "O"]] * len(part)), path)
    assert Counter(shown(cs.merge(paths))) == {"[LOC Oslo] won": 3, "[ORG Oslo] won": 3}


@pytest.mark.parametrize(
    ("people", "options", "cause"),
    [
        (1, {}, "from 2"),
        (["al", "Al"], {}, "same name"),
        (["al", "../bo"], {}, "cannot name a file"),
        (2, {"overlap": 120}, "0 to 100"),
        (2, {"copies": 3}, "at least 2 of the 2"),
        (2, {"file_format": "slash"}, "no place for ids"),
        (2, {"layers": "mood"}, "no mood layer"),
        (2, {"layers": "pos", "file_format": "brat"}, "no room for pos"),
        (900, {}, "too few sentences"),
    ],
)
def test_a_bad_plan_is_refused_and_writes_nothing(tmp_path, news, people, options, cause):
    with pytest.raises(cs.ChunkStudioError, match=cause):
        cs.hand_out(news, people, tmp_path / "work", **options)
    assert not list(tmp_path.iterdir())


def test_work_that_is_there_is_never_replaced(tmp_path, news):
    (tmp_path / "bo.conll").write_text("a week's work")
    with pytest.raises(cs.ChunkStudioError, match="there already"):
        cs.hand_out(news, ["al", "bo"], tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a week's work"]


def test_a_part_that_has_not_come_back_is_missed(tmp_path, news):
    paths = cs.hand_out(news, 3, tmp_path, layers="chunk")
    with pytest.warns(UserWarning, match=r"At least \d+ pieces .* are in none of these"):
        cs.merge(paths[:2], method="vote")


def test_a_cancelled_hand_out_leaves_nothing_in_the_way(news, tmp_path):
    plan, folder = HandOut(["al", "bo", "cy"]), tmp_path / "work"
    progress = Progress(lambda *_: (folder / "al.conll").exists() and progress.cancel())
    with pytest.raises(Cancelled):
        plan.write(news, folder, progress)
    assert len(plan.write(news, folder)) == 3
