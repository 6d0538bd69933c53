"""Chunkers of news on speech with its given POS tags, with and without the interjections' rule."""

import chunkstudio as cs
from benchmarks.harness import data_path, report


def main():
    train, test, speech = (
        cs.read(data_path(f"corpora/{name}"))
        for name in ("conll2000/train.txt", "conll2000/test.txt", "speech/masc_spoken.chunks.conll")
    )
    # The rule was chosen on the other sentences.
    speech = speech.select(range(1, len(speech), 2))
    marked = speech.pos.where("UH".__eq__)

    def report_types(name, labels):
        for kind in ("INTJ", "NP"):
            count = labels.take(marked).where({f"B-{kind}", f"I-{kind}"}.__contains__).sum()
            report(f"{name}: of {marked.sum()} UH, in {kind}", count)

    report_types("given", speech.chunks)
    for name in ("crf:skip_interjections=no", "crf", "robust:skip_interjections=no", "robust"):
        model = cs.train(train, name)
        labelled = cs.predict(model, speech)
        report(f"{name}: F on speech", cs.score(speech, labelled).f1)
        report_types(name, labelled.chunks)
        report(f"{name}: F on news", cs.score(test, cs.predict(model, test)).f1, at_least=94.1)


if __name__ == "__main__":
    main()
