import zipfile

import pytest

from chunkstudio.formats.reading import read_corpus
from tests.support import bracketed, data_path, read_columns

TREES = {
    "[NP a/DT very/RB old/JJ oil/NN lamp/NN stand/NN]": "(NP (DT a) (ADJP (RB very) (JJ old))"
    " (NML (NN oil) (NN lamp)) (NN stand))",
    "[NP the/DT town/NN] [NP 's/POS mill/NN]": "(NP (NP (DT the) (NN town) (POS 's)) (NN mill))",
    "[NP cats/NNS] and/CC [NP dogs/NNS]": "(NP (NP (NNS cats)) (CC and) (NP (NNS dogs)))",
    "[VP may/MD not/RB want/VB to/TO go/VB]": "(VP (MD may) (RB not) (VP (VB want)"
    " (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB go))))))",
    "[VP came/VBD] [VP to/TO help/VB]": "(VP (VBD came) (S-PRP (VP (TO to) (VP (VB help)))))",
    "[VP is/VBZ] not/RB [ADJP ready/JJ]": "(VP (VBZ is) (RB not) (ADJP-PRD (JJ ready)))",
    "[SBAR if/IN] [NP who/WP] [VP gave/VBD] [PRT up/RP]": "(TOP (SBAR (IN if) (S (WHNP-1 (WP who))"
    " (VP (VBD gave) (PRT (RP up))))))",
    "[INTJ uh/UH] [NP I/PRP] [NP I/PRP] [VP know/VBP]": "( (CODE <TURN>))\n"
    "( (CODE (SYM SpeakerA1) (. .)))\n( (S (INTJ (UH uh)) (EDITED (RM (-DFL- \\[))"
    " (CODE <disfluency>) (NP (PRP I))) (NP (PRP I)) (VP (VBP know)) (SU /) (-DFL- E_S)))",
    "(/-LRB- [NP a/DT] )/-RRB-": "(S (-LRB- () (NP (DT a)) (-RRB- )))",
    "[VP has/^VBZ gone/^VBN]": "(VP (^VBZ has) (VP (TYPO (^VBN gone))))",
    "[NP owls/NNS]": "*x* A banner (with brackets) *x*\n( (NP (NNS owls)))",
}


@pytest.mark.parametrize(("chunks", "tree"), TREES.items(), ids=TREES)
def test_a_tree_gives_its_chunks(read, chunks, tree):
    assert list(read(tree)) == list(bracketed(chunks))


def agreement(trees, reference):
    ours, theirs = read_corpus(trees), read_columns(data_path(reference))
    assert (ours.words, ours.pos) == (theirs.words, theirs.pos)
    return ours.chunks.matches(theirs.chunks).mean()


def test_news_agrees_with_chunklink(tmp_path):
    with zipfile.ZipFile(data_path("corpora/downloads/treebank.zip")) as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if "combined" in name])
    assert agreement(tmp_path, "oracles/wsj_sample.chunks.conll") >= 0.985


def test_speech_agrees_with_chunklink():
    trees = data_path("corpora/speech/masc_spoken.mrg")
    assert agreement(trees, "corpora/speech/masc_spoken.chunks.conll") >= 0.98


def test_a_raw_call_has_no_marks_among_its_words():
    call = read_corpus(data_path("corpora/speech/masc_raw_call.mrg"))
    assert not {"CODE", "SU", "-NONE-"} & set(call.pos.vocabulary)
    assert "uh-huh" in call.words.vocabulary
