"""Running a frozen encoder: a vector for each word of each sentence."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import transformers

from chunkstudio.base.arrays import Halves
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.models.encoder.device import best_device, has_fast_bfloat16
from chunkstudio.models.encoder.pieces import Window, as_usually_written, most_word_pieces, windows

Item = TypeVar("Item")

# With padding. More is no faster on a CPU, and Cancel waits for a batch.
_BATCH_PIECES = {"cpu": 1024}
_ACCELERATOR_BATCH_PIECES = 16384
_LONGEST_WINDOW = 512
# RoBERTa's kin number their positions from 2.
_UNUSABLE_POSITIONS = 2
_LARGEST_HALF = float(np.finfo(np.float16).max)
_LOCAL = {"local_files_only": True, "trust_remote_code": False}


class FrozenEncoder:
    """The lower two thirds of an encoder. The layers above serve the task of its pretraining.

    A word's vector is the mean of its pieces' in the layers of the first third, and then the
    same for the second.
    """

    def __init__(self, folder: Path) -> None:
        self._device = best_device()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_LOCAL)
        config = transformers.AutoConfig.from_pretrained(folder, **_LOCAL)
        if getattr(config, "is_encoder_decoder", False):
            raise ValueError("it has a decoder too")
        config.num_hidden_layers = max(round(config.num_hidden_layers * 2 / 3), 1)
        model, report = transformers.AutoModel.from_pretrained(
            folder,
            config=config,
            dtype=torch.bfloat16 if has_fast_bfloat16(self._device) else torch.float32,
            use_safetensors=True,
            # Left to the configuration, this could name code on the hub.
            attn_implementation="eager",
            output_loading_info=True,
            **_LOCAL,
        )
        if lacking := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"its weights lack {lacking[0]}")
        self._model = model.to(self._device).eval()
        self._opening, self._closing = self._marks()
        positions = getattr(config, "max_position_embeddings", _LONGEST_WINDOW * 2)
        longest = min(_LONGEST_WINDOW, positions - _UNUSABLE_POSITIONS)
        self._room = longest - len(self._opening) - len(self._closing)

    def encode(
        self, sentences: Sequence[Sequence[str]], progress: Progress
    ) -> Iterator[dict[int, Halves]]:
        """Batches of (words, width) by sentence number, with sentences of like length together."""
        written = [as_usually_written(sentence) for sentence in sentences]
        pieces = self._pieces(list(dict.fromkeys(chain.from_iterable(written))))
        sizes = [sum(len(pieces[word]) for word in sentence) for sentence in written]
        order = sorted(range(len(sizes)), key=sizes.__getitem__)
        done, total = 0, sum(sizes)
        for numbers in self._batches(order, sizes.__getitem__):
            progress.update(done / total)
            cut = [windows([pieces[word] for word in written[n]], self._room) for n in numbers]
            parts = self._batches(list(chain.from_iterable(cut)), lambda window: window.size)
            vectors = np.concatenate([self._read(part) for part in progress.quiet().each(parts)])
            ends = np.cumsum([len(written[number]) for number in numbers])
            yield dict(zip(numbers, np.split(vectors, ends[:-1]), strict=True))
            done += sum(sizes[number] for number in numbers)

    def _marks(self) -> tuple[list[int], list[int]]:
        """The pieces that go before and after a text."""
        marked = self._tokenizer("a", return_special_tokens_mask=True)
        ids, is_mark = marked["input_ids"], marked["special_tokens_mask"]
        first, after = is_mark.index(0), is_mark[::-1].index(0)
        return ids[:first], ids[len(ids) - after :]

    def _pieces(self, words: list[str]) -> dict[str, list[int]]:
        # The space makes each a whole word. A lone surrogate is not text to a tokenizer.
        texts = [" " + word.encode(errors="replace").decode() for word in words]
        cut = self._tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        # A word may be all characters that the tokenizer drops.
        unknown, most = [self._tokenizer.unk_token_id or 0], most_word_pieces(self._room)
        return {w: ids[:most] or unknown for w, ids in zip(words, cut["input_ids"], strict=True)}

    def _batches(self, items: Sequence[Item], size: Callable[[Item], int]) -> list[list[Item]]:
        room = _BATCH_PIECES.get(self._device.type, _ACCELERATOR_BATCH_PIECES)
        marks = len(self._opening) + len(self._closing)
        batches: list[list[Item]] = []
        longest = room
        for item in items:
            longest = max(longest, size(item) + marks)
            if not batches or longest * (len(batches[-1]) + 1) > room:
                batches.append([])
                longest = size(item) + marks
            batches[-1].append(item)
        return batches

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _read(self, batch: list[Window]) -> Halves:
        """The vectors of the windows' kept words, one after another."""
        rows = [[*self._opening, *chain(*each.words), *self._closing] for each in batch]
        length = max(map(len, rows))
        ids = np.full((len(rows), length), self._tokenizer.pad_token_id or 0)
        attended = np.zeros_like(ids)
        places: list[int] = []
        word_starts: list[int] = []
        for number, (row, window) in enumerate(zip(rows, batch, strict=True)):
            ids[number, : len(row)], attended[number, : len(row)] = row, 1
            place = number * length + len(self._opening)
            for position, word in enumerate(window.words):
                if position in window.kept:
                    word_starts.append(len(places))
                    places += range(place, place + len(word))
                place += len(word)

        def sent(numbers: Any) -> torch.Tensor:
            return torch.as_tensor(numbers, device=self._device)

        output = self._model(
            input_ids=sent(ids), attention_mask=sent(attended), output_hidden_states=True
        )
        # Before the layers' own states come the embeddings, which serve if there is one layer.
        layers = torch.stack(output.hidden_states[-max(len(output.hidden_states) - 1, 2) :])
        states = torch.cat([half.mean(0, dtype=torch.float32) for half in layers.chunk(2)], dim=2)
        means = torch.nn.functional.embedding_bag(
            sent(places), states.flatten(0, 1), sent(word_starts), mode="mean"
        )
        vectors: Halves = means.clamp(-_LARGEST_HALF, _LARGEST_HALF).half().cpu().numpy()
        return vectors


def load_network(folder: Path) -> FrozenEncoder:
    try:
        with _quiet_transformers():
            network = FrozenEncoder(folder)
            list(network.encode([["a"]], Progress()))
    except MemoryError:
        raise
    except Exception as error:  # Damaged and foreign files raise anything.
        cause = (str(error) or repr(error)).strip().partition("\n")[0].rstrip(".")
        raise ChunkStudioError(f"The encoder in {folder} cannot be used: {cause}.") from error
    return network


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """It would list the layers that are left out, and draw a bar."""
    logging = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
