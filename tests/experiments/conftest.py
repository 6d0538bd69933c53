import pytest

from chunkstudio.experiments.plan import Plan


@pytest.fixture(scope="session")
def plan_of(news):
    """A small plan on the bundled sample, with any fields changed."""
    defaults = {
        "train": news.select(range(120)).renamed("train"),
        "test": news.select(range(240, 300)).renamed("test"),
        "parsers": ["baseline", "mbl:k=1", "mbl:k=5", "tnt", "vote-mbl:iterations=10"],
        "noises": ["white", "all"],
        "rates": [0, 30],
        "seeds": 2,
    }
    return lambda **changes: Plan(**defaults | changes)
