"""A small stand-in for NLTK's collection, made from our own sample and served on loopback."""

import hashlib
import socket
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from chunkstudio.base.resources import resource_path
from chunkstudio.formats.datasets import archives
from chunkstudio.formats.datasets.public import DATASETS

CALL = "A.1: Well/UH it/PRP 's/BES up/GW stairs/^RB ./. To/IN wh-/XX\nB.2:\nA.3: its/^PRP^BES\n\n"
PACKAGES = {
    "conll2000": {
        "train.txt": resource_path("samples", "news.conll").read_text(encoding="utf-8"),
        "test.txt": "-LRB- ( O\n1\\/2 CD B-NP\n\n",
    },
    "treebank": {"combined/wsj_0001.mrg": "( (S (NP (NNS Owls)) (VP (VBP hunt))))"},
    "switchboard": {"tagged": CALL * 36},
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def make_packages(folder, monkeypatch):
    """Write the zip files, and make the datasets expect them and find no others."""
    made = {}
    for name, files in PACKAGES.items():
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            for member, text in files.items():
                archive.writestr(f"{name}/{member}", text)
        content = (folder / f"{name}.zip").read_bytes()
        made[name] = archives.Archive(name, hashlib.sha256(content).hexdigest(), len(content))
    for key, dataset in DATASETS.items():
        stand_ins = tuple(made[archive.name] for archive in dataset.archives)
        monkeypatch.setitem(DATASETS, key, replace(dataset, archives=stand_ins))
    monkeypatch.setattr(archives, "nltk_folders", list)


def use_port(monkeypatch, port):
    monkeypatch.setenv(archives.MIRROR_VARIABLE, f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@contextmanager
def serving(folder, monkeypatch):
    make_packages(folder, monkeypatch)
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        use_port(monkeypatch, server.server_port)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield folder
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def no_network(monkeypatch):
    """Downloads go to a port that is ours, and on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_port(monkeypatch, closed.getsockname()[1])
        yield
