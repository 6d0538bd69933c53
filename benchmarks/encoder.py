"""Encoding beside a plain transformers loop, the models' F with it, and a million tokens."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace

import numpy as np

import chunkstudio as cs
from benchmarks.harness import data_path, peak_megabytes, report, timed
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.base.progress import SILENT
from chunkstudio.models.encoder.source import obtain
from chunkstudio.models.encoder.vectors import cache_vectors
from chunkstudio.tasks.encoders import cache_use, clear_cache

ENCODER = "FacebookAI/roberta-base"
TIMED_SENTENCES = 1000
PLAIN_BATCH = 32


def entities(name="clean"):
    return cs.read(data_path(f"corpora/real_noise/{name}.conll"))


def plain_loop(sentences, batch, precision):
    """As the library's manual has it. Gives the seconds, without loading the model."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)
    model = AutoModel.from_pretrained(ENCODER, dtype=getattr(torch, precision)).eval()

    @torch.inference_mode()
    def loop():
        for start in range(0, len(sentences), batch):
            words = sentences[start : start + batch]
            model(**tokenizer(words, is_split_into_words=True, padding=True, return_tensors="pt"))

    return timed(loop)[1]


def speed():
    from chunkstudio.models.encoder.device import best_device, has_fast_bfloat16

    # With no repeats, which we would encode once.
    distinct = {tuple(sentence.words): None for sentence in entities()}
    sentences = [list(words) for words in distinct][:TIMED_SENTENCES]
    corpus = cs.Corpus.from_sentences(map(cs.Sentence, sentences))
    cache_vectors(ENCODER, [corpus.select([0])], SILENT)
    clear_cache()
    first, second = (timed(cache_vectors, ENCODER, [corpus], SILENT)[1] for _ in range(2))
    report("Encoding and storing", corpus.token_count / first, "words/s")
    report("From the cache", corpus.token_count / second, "words/s")
    loops = [(PLAIN_BATCH, "float32"), (1, "float32")]
    loops += [(PLAIN_BATCH, "bfloat16")] * has_fast_bfloat16(best_device())
    for batch, precision in loops:
        ratio = plain_loop(sentences, batch, precision) / first
        report(
            f"Faster than a plain loop, {precision} in batches of {batch}", ratio, "×", at_least=2
        )


def f_score(train, test, model):
    return cs.score(test, cs.predict(cs.train(train, model), test)).f1


def accuracy():
    clean = entities()
    first, last = np.split(np.arange(len(clean)), [len(clean) * 4 // 5])
    for name in ("clean", "expert", "crowd", "distant", "llm"):
        train = entities(name).select(first)
        for model in ("crf", "robust", f"crf:encoder={ENCODER}", f"robust:encoder={ENCODER}"):
            goal = 92 if name == "clean" and ENCODER in model else None
            report(
                f"{name}: {model}", f_score(train, clean.select(last), model), "F", at_least=goal
            )
    train, test = (cs.read(data_path(f"corpora/conll2000/{p}.txt")) for p in ("train", "test"))
    model = f"crf:encoder={ENCODER}"
    f1, seconds = timed(f_score, train, test, model)
    report(f"CoNLL-2000: {model}", f1, "F", at_least=94.4)
    report("CoNLL-2000: encoding, training and labelling", seconds, "s")


def million():
    """Copies of CoNLL-2000, each with another word to start its sentences, so none is cached."""
    original = cs.read(data_path("corpora/conll2000/train.txt"))
    starts = original.offsets[:-1]
    copies = [
        replace(original, words=original.words.with_strings(starts, [word]))
        for word in ("One", "Two", "Three", "Four", "Five")
    ]
    corpus = cs.Corpus.concatenate(copies)
    model, seconds = timed(cs.train, corpus, f"crf:encoder={ENCODER}")
    report(f"Encoding {corpus.token_count:,} tokens and training on them", seconds, "s")
    report("Labelling them", timed(cs.predict, model, corpus)[1], "s")
    report("Peak memory so far", peak_megabytes(), "MB", at_most=2000)
    del model
    report("Reviewing them", timed(lambda: cs.find_label_errors(corpus, encoder=ENCODER))[1], "s")
    report("Peak memory", peak_megabytes(), "MB", at_most=2000)
    report("The cache", cache_use().gigabytes, "GB")


def main(parts):
    """Each part has a process and an empty cache of its own."""
    obtain(ENCODER)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    for part in parts:
        with tempfile.TemporaryDirectory() as home:
            script = f"from benchmarks.encoder import {part}; {part}()"
            environment = os.environ | {HOME_VARIABLE: home}
            subprocess.run([sys.executable, "-c", script], env=environment, check=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["speed", "accuracy", "million"])
