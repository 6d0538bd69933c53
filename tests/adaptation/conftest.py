import pytest

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.domains import Domains
from chunkstudio.corpus.sampling import split_corpus


@pytest.fixture(scope="session")
def adapter(news, dialogue):
    return Adapter(Domains.of(news, *split_corpus(dialogue, 2 / 3, None)))


@pytest.fixture
def adapter_for(adapter, news):
    """The same taggers, before another pool."""
    return lambda *target, **more: Adapter(
        Domains.of(news, *target, **more), taggers=adapter.taggers
    )
