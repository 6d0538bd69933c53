import pytest

from chunkstudio.experiments.study import Study


@pytest.fixture(scope="session")
def study_of(news):
    """A small study on the bundled sample, with any fields changed."""
    defaults = {
        "train": news.select(range(120)).renamed("train"),
        "test": news.select(range(240, 300)).renamed("test"),
        "models": ["baseline", "mbl:k=1", "mbl:k=5", "tnt", "vote-mbl:iterations=10"],
        "noises": ["white", "all"],
        "rates": [0, 30],
        "seeds": 2,
    }
    return lambda **changes: Study(**defaults | changes)
