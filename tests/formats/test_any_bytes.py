"""However a file is damaged, a reader gives something sound or one of our own errors.

CHUNKSTUDIO_FUZZ=0:5000 tries those cases for each reader. A case that fails keeps its files.
"""

import json
import os
import re
import shutil
import signal
import traceback
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest

from chunkstudio.base.errors import BadRecordsError, ChunkStudioError, InputError
from chunkstudio.corpus.document import NO_OFFSET
from chunkstudio.corpus.layer import POS, Kind, check_layer_name, label_fault
from chunkstudio.formats.bad_records import skipped
from chunkstudio.formats.columns.predictions import read_predictions
from chunkstudio.formats.grid import UNLABELLED
from chunkstudio.formats.losses import is_respelled
from chunkstudio.formats.options import ReadOptions, WriteOptions
from chunkstudio.formats.probabilities import read_probabilities
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.registry import FORMATS
from chunkstudio.formats.sources import own_formats
from chunkstudio.formats.tables.result_rows import read_result_rows
from chunkstudio.formats.word_lists import read_word_list
from chunkstudio.formats.writing import Output, write_corpus
from chunkstudio.project.editing.retyping import replace_words
from tests.formats import samples
from tests.formats.helpers import layers_of
from tests.formats.mutations import mutated_files
from tests.formats.span_helpers import scrambled

CASES = range(*map(int, os.environ.get("CHUNKSTUDIO_FUZZ", "25").split(":")))
# Far more than any case takes. To fill a gigabyte takes longer too.
CPU_SECONDS = 5
WRITABLE = [name for name, each in FORMATS.items() if each.write]


def check_corpus(own_format, path, out, random):
    options = ReadOptions(
        random.choices([None, own_format, random.choice(list(FORMATS))], [6, 3, 1])[0],
        skip_bad=random.random() < 0.5,
        split_sentences=random.random() < 0.1,
        tokenised=random.random() < 0.05,
    )
    corpus = read_corpus(path, options)
    with no_refusal():
        check_sound(corpus)
        if FORMATS[corpus.source.format].write and not is_unwritable(corpus):
            check_round_trip(corpus, path, out, options)
    edited, name = random.choice(
        [
            (corpus, random.choice(WRITABLE)),
            (scrambled(corpus, random), own_formats(corpus.source)[-1]),
            (replace_words(corpus, 0, 1, ["a", "b"]).apply(corpus), own_formats(corpus.source)[-1]),
        ]
    )
    # A format may be unable to hold a word or a label, and says so.
    with suppress(ChunkStudioError):
        written(edited, out / "other", name)


def is_unwritable(corpus):
    """Quotes let a cell hold a tab, and word_TAG a slash. Writers refuse those, and advise JSON."""
    labels = "".join(label for layer in corpus.all_layers for label in layer.column.vocabulary)
    has_controls = re.search("[\t\f\v]", "".join(corpus.words.vocabulary) + labels)
    is_json = "jsonl" in own_formats(corpus.source)
    return (has_controls and not is_json) or (corpus.source.format == "slash" and "/" in labels)


def check_sound(corpus):
    assert corpus.lengths.min() > 0
    assert all(corpus.words.vocabulary)
    assert len({name.lower() for name in corpus.layers}) == len(corpus.layers)
    for layer in corpus.all_layers:
        check_layer_name(layer.name, layer.kind)
        assert (len(layer.column), len(layer.statuses)) == (corpus.token_count, len(corpus))
        for label in layer.column.compact().vocabulary:
            check_label(label, layer.kind, is_main=corpus.find_layer(POS) is layer)
    texts = [corpus.words.strings(), layers_of(corpus), corpus.source.extras, corpus.source.options]
    texts += ([each.id, each.text, each.metadata] for each in corpus.documents)
    json.dumps(texts, ensure_ascii=False).encode()
    for token, (start, stop) in enumerate([] if corpus.extents is None else corpus.extents):
        if start != NO_OFFSET:
            text = corpus.document_of(corpus.sentence_of(token)).text
            assert not is_respelled(corpus.words[token], text[start:stop])


def check_label(label, kind, *, is_main):
    """As released, a tagger may give a no-break space itself as its tag."""
    assert (is_main and label.isspace()) or not label_fault(label, kind), ascii(label)
    assert UNLABELLED not in label


def check_round_trip(corpus, path, out, options):
    """What the export does not warn of is as it was."""
    source, name = corpus.source, own_formats(corpus.source)[-1]
    is_folder = FORMATS[name].writes_folder and path.suffix != ".zip"
    # Under the name .jsonl, an array would become lines.
    out /= "corpus" if is_folder or path.is_dir() else path.name.replace(".jsonl", ".json")
    losses = written(corpus, out, name)
    tokenised = options.tokenised or name == "text"
    options = replace(options, file_format=source.format, tokenised=tokenised, skip_bad=False)
    if source.content and skipped(source):
        check_mended(corpus, out, options)
    elif source.content or not losses:
        # JSON Lines gains the released keys.
        if source.content and not (name in ("jsonl", "brat") or options.split_sentences):
            assert out.read_bytes() == source.content
        again = read_corpus(out, options)
        assert list(again) == list(corpus)
        assert layers_of(again) == layers_of(corpus)


def check_mended(corpus, path, options):
    """Without its bad records, a file may be too short to show which columns or keys it has."""
    is_guessed = options.file_format in ("conll", "vertical")
    columns = corpus.source.options["columns"] if is_guessed else ""
    try:
        again = read_corpus(path, replace(options, columns=columns))
    except BadRecordsError:
        raise
    except InputError:
        return
    assert again.words == corpus.words


def written(corpus, path, name):
    output = Output(corpus, path, WriteOptions(name, nulls=True))
    losses = output.losses()
    output.write()
    return losses


def check_label_names(path, out, random):
    check_sound(read_corpus(path))


def check_word_list(path, out, random):
    text = read_word_list(path)
    assert text.encode().endswith(b"\n")


def check_probabilities(path, out, random):
    if scored := read_probabilities(path, ReadOptions(label_names="O,B-LOC")):
        assert scored.shares.shape == (len(scored.words or scored.shares), len(scored.labels))
        assert all(label.strip().encode() for label in scored.labels)
        assert ((scored.shares >= 0) & (scored.shares <= 1.05)).all()


def check_predictions(path, out, random):
    corpus, predicted = read_predictions(path)
    assert len(predicted) == corpus.token_count
    kind = Kind.TAGS if corpus.chunks is None else Kind.SPANS
    for label in predicted.strings():
        check_label(label, kind, is_main=kind is Kind.TAGS)


def check_results(path, out, random):
    rows = read_result_rows(path, "utf-8", ["seed"], lambda x: (x.count("seed"), x.measure("f1")))
    assert all(seed >= 0 and (f1 is None or np.isfinite(f1)) for seed, f1 in rows)


OTHER_READERS = {
    "label_names": (check_label_names, samples.LABEL_NAMES),
    "word_lists": (check_word_list, samples.WORD_LISTS),
    "probabilities": (check_probabilities, samples.PROBABILITIES),
    "predictions": (check_predictions, samples.PREDICTIONS),
    "results": (check_results, samples.RESULTS),
}


@pytest.mark.parametrize("reader", [*FORMATS, *OTHER_READERS])
def test_a_damaged_file_is_read_soundly_or_refused(tmp_path, reader):
    if reader in FORMATS:
        check, sound = partial(check_corpus, reader), corpus_samples(reader, tmp_path)
    else:
        check, sound = OTHER_READERS[reader]
    failures = {}
    for case in CASES:
        random, folder = Random(f"{reader} {case}"), tmp_path / str(case)
        files, entry = sound[case % len(sound)]
        for _ in range(random.choice([1, 1, 2, 4])):
            files = mutated_files(files, random)
        try:
            with time_limit(), clear_refusal(folder):
                check(saved(files, folder / "in") / entry, saved({}, folder / "out"), random)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = frames[-2 if isinstance(error, TimeoutError) else -1]
            told = f"{folder}: {place.filename}:{place.lineno}: {error!r:.300}"
            failures.setdefault((type(error), place.filename, place.lineno), []).append(told)
        else:
            shutil.rmtree(folder)
    assert not failures, "\n".join(each for kind in failures.values() for each in kind[:3])


def corpus_samples(name, folder):
    """A format that cannot be written fails here until it has an entry in `samples.CORPORA`."""
    found = list(samples.CORPORA.get(name, ()))
    if FORMATS[name].write:
        path = folder / "fresh" / f"a{FORMATS[name].suffixes[0]}"
        write_corpus(samples.FRESH, saved({}, path.parent) / path.name, name)
        found.append(
            samples.sample(
                {x.name: x.read_bytes() for x in sorted(path.parent.iterdir())}, path.name
            )
        )
    assert found
    for number, (files, entry) in enumerate(found):
        assert name in own_formats(
            read_corpus(saved(files, folder / f"sound{number}") / entry, ReadOptions(name)).source
        )
    return found


def saved(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@contextmanager
def clear_refusal(folder):
    """It names the file, on one short line that can be printed."""
    try:
        yield
    except ChunkStudioError as error:
        message = str(error)
        assert message.startswith(str(folder)), message
        assert len(message) < len(str(folder)) + 600, message
        assert not re.search("[\0\n\ud800-\udfff]|enough memory", message), ascii(message)


@contextmanager
def no_refusal():
    try:
        yield
    except ChunkStudioError as error:
        raise AssertionError(f"Read, and then refused: {error}").with_traceback(
            error.__traceback__
        ) from None


@contextmanager
def time_limit():
    def stop(*_):
        raise TimeoutError

    if not hasattr(signal, "setitimer"):  # Windows has no such timer.
        yield
        return
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
