"""Damage to a file: to its bytes, its lines and cells, or the values that it holds."""

import gzip
import io
import json
import re
import zipfile
import zlib
from copy import deepcopy

import pyarrow as pa
import pyarrow.parquet as pq
from srsly import msgpack

from chunkstudio.formats.bundles import bundled

CELLS = [
    *"_-*?#O0BI|\"'/\\()[]{}<>,;:=& \t\n\r\f\v\0\x1c\x85\xa0\u2028\ufeffé😀²٣",
    *("", "", "", "B-", "I-X", "B-X", "S-X", "B-a b", "B-X|B-Y", "1-2", "1.1", "-1", "=1+1", "NaN"),
    *("-DOCSTART-", "# newdoc", "```", "\n\n", "\r\r\r\n", "<s>", "none", "word", "pos", "chunk"),
]
NUMBERS = [-1, -100, 0, 1, 2**31, 2**63, 10**9, 10**30]
VALUES = [
    *(None, None, True, False, 1.5, float("nan"), float("inf"), "\ud800", "a\0b", "a\nb", " a "),
    *([], {}, [[]], [{}], [None], [0], ["O"], [[0, 1, "X"]], {"a": 1}, "7", "text", "reject"),
]
# Too many digits for int, too large for float, and too deep for deepcopy or for json.
_BEYOND_PYTHON = [b"9" * 5_000, b"1e999", *(b"[" * n + b"]" * n for n in (600, 5_000))]
_CELL = re.compile(rb"[^\s,|/()\[\]<>=:;\"]+")
_FIELD = re.compile(rb"[^\t\n ,]+")


def mutated_files(files, random):
    """The files of a sample, with one of them changed, gone, or in the place of another."""
    files, name = dict(files), random.choice(list(files))
    if len(files) > 1 and random.random() < 0.1:
        files[random.choice(list(files))] = files[name]
        if random.random() < 0.5:
            del files[name]
    else:
        files[name] = mutated(files[name], random)
    return files


def mutated(content, random):
    if random.random() < 0.02:
        return random.choice([random.randbytes(len(content)), gzip.compress(content)[:-4], b""])
    if random.random() < 0.8:
        for mutate in (_json, _archive, _parquet, _docbin, _array):
            try:
                return mutate(content, random)
            except Exception:  # It is not of this kind, or cannot hold the change.
                continue
    return random.choice([_bytes, _lines, _cells, _cells, _number])(content, random)


def _bytes(content, random):
    start = random.randint(0, len(content))
    new = random.choice([random.randbytes(1), random.choice(CELLS).encode()])
    stop = start + random.choice([0, 1, len(new), 4, len(content)])
    return content[:start] + new + content[stop:]


def _lines(content, random):
    return b"".join(_rearranged(content.splitlines(keepends=True), random))


def _cells(content, random):
    """One cell, or all that are like it, becomes an odd one or another of the file's."""
    if not (cells := list(random.choice([_CELL, _FIELD]).finditer(content))):
        return _bytes(content, random)
    old, odd = random.choice(cells), random.choice(CELLS).encode()
    if random.random() < 0.02:  # A slow regular expression shows only on a long run.
        return content[: old.start()] + (odd[:2] or b"a") * 40_000 + content[old.start() :]
    new = random.choice([odd, odd, old[0] + odd, odd + old[0], random.choice(cells)[0]])
    if random.random() < 0.2:
        return old.re.sub(lambda cell: new if cell[0] == old[0] else cell[0], content)
    return content[: old.start()] + new + content[old.end() :]


def _number(content, random):
    if not (numbers := list(re.finditer(rb"(?<!\d)\d{1,40}(?!\d)", content))):
        return _cells(content, random)
    old = random.choice(numbers)
    new = b"%d" % _shifted(int(old[0]), random)
    new = random.choice([*[new] * 12, old[0] + b".0", *_BEYOND_PYTHON])
    return content[: old.start()] + new + content[old.end() :]


def _shifted(number, random):
    return random.choice([number + random.randint(-3, 3), random.choice(NUMBERS)])


def _rearranged(items, random):
    """An item is dropped, repeated or moved."""
    items = list(items)
    if items:
        at = random.randrange(len(items))
        item = items.pop(at)
        for _ in range(random.randrange(3)):
            items.insert(random.choice([at, random.randint(0, len(items))]), item)
    return items


def _json(content, random):
    text = content.decode()
    if text.startswith("{") and "\n{" in text:
        records = _value(list(map(json.loads, text.splitlines())), random)
        return "".join(json.dumps(each) + "\n" for each in records).encode()
    return json.dumps(_value(json.loads(text), random), indent=random.choice([None, 1])).encode()


def _value(whole, random):
    """A copy in which one value, at any depth, is changed or has gone."""
    top = [deepcopy(whole)]
    places = list(_places(top))
    holder, key = random.choice(places)
    old, (other, other_key) = holder[key], random.choice(places)
    choice = random.random()
    if choice < 0.15 and holder is not top:
        del holder[key]
    elif choice < 0.2 and isinstance(holder, dict):
        holder[random.choice([random.choice(CELLS), "\ud800", key.upper(), str(other_key)])] = (
            holder.pop(key)
        )
    elif choice < 0.3:
        holder[key] = deepcopy(other[other_key])
    elif choice < 0.35 and isinstance(holder, dict):
        holder[other_key] = deepcopy(other[other_key])
    elif choice < 0.6:
        holder[key] = deepcopy(random.choice(VALUES))
    elif isinstance(old, list):
        holder[key] = _rearranged(old, random)
    elif isinstance(old, int):
        holder[key] = _shifted(old, random)
    elif isinstance(old, bytes):
        holder[key] = _packed(old, random)
    else:
        holder[key] = _cells(str(old).encode(errors="replace"), random).decode(errors="replace")
    return top[0]


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from _places(holder[key])


def _archive(content, random):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    # Most of a workbook's parts are never read.
    cells = {name: each for name, each in files.items() if re.search(r"sheet\d|Strings", name)}
    return bundled(files | mutated_files(random.choice([cells or files, files]), random))


def _parquet(content, random):
    table = pq.read_table(pa.BufferReader(content), use_threads=False)
    metadata, columns = table.schema.metadata, table.to_pydict()
    if metadata and random.random() < 0.3:
        metadata = mutated_files(metadata, random)
    else:
        columns = _value(columns, random)
    return parquet(columns, metadata)


def parquet(columns, metadata=None):
    content = io.BytesIO()
    pq.write_table(pa.table(columns, metadata=metadata), content)
    return content.getvalue()


def _docbin(content, random):
    return zlib.compress(msgpack.dumps(_value(msgpack.loads(zlib.decompress(content)), random)))


def _packed(content, random):
    """A DocBin's bytes are an array, or further msgpack."""
    try:
        value = msgpack.loads(content)
        if any(isinstance(key, bytes) for key in value):  # A group of spans is packed in its key.
            return msgpack.dumps({_packed(key, random): each for key, each in value.items()})
        return msgpack.dumps(_value(value, random))
    except Exception:
        at = random.randrange(len(content) or 1)
        return content[:at] + random.randbytes(1) + content[at + 1 :]


def _array(content, random):
    """NumPy's header gives the type and the shape."""
    header = re.match(rb"(?s)\x93NUMPY.{4}(.*?)\n", content)
    changed = random.choice([_cells, _number])(header[1], random).rstrip().ljust(len(header[1]))
    return content.replace(header[1], changed)
