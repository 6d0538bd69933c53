import pytest

from chunkstudio.formats.reading import ReadOptions, read_corpus


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read that as a corpus."""

    def save_and_read(content, name="corpus.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path, ReadOptions(**options))

    return save_and_read
