import numpy as np
import pytest
from scipy.stats import binomtest

from chunkstudio.corpus.column import Column
from chunkstudio.scoring.tags import Confused, TagScores, commonest_confusions, mcnemar, score_tags


def tags(text):
    return Column.from_strings(list(text))


def test_known_and_unknown_words_are_scored_apart():
    known = np.array([True, True, True, False])
    assert score_tags(tags("ABCD"), tags("ABCX"), known) == TagScores(75, 100, 0)
    assert score_tags(tags("AB"), tags("AX"), known[:2]) == TagScores(50, 50, None)


@pytest.mark.parametrize(("wins", "losses"), [(10, 2), (3, 3), (0, 7), (400, 460)])
def test_mcnemar_is_the_binomial_test_on_the_differences(wins, losses):
    gold = tags("A" * (wins + losses + 2))
    first, second = tags("A" * wins + "X" * losses + "AX"), tags("X" * wins + "A" * losses + "AY")
    assert mcnemar(gold, first, second) == pytest.approx(binomtest(wins, wins + losses).pvalue)
    assert mcnemar(gold, first, first) == 1


def test_confusions_are_shares_of_the_errors():
    assert commonest_confusions(tags("UUUUNN"), tags("NNNJNN")) == [
        Confused("U", "N", 3, 75),
        Confused("U", "J", 1, 25),
    ]
