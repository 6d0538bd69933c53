"""A table from the bytes of a Parquet file or an Arrow stream, within the limit on size."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from chunkstudio.base.errors import InputError
from chunkstudio.formats.libraries import library_complaint, optional_module
from chunkstudio.formats.text_files import InputFile, check_size

# pyarrow's classes, which have no types to check against.
Table: TypeAlias = Any
Array: TypeAlias = Any
DataType: TypeAlias = Any

_PARQUET_MAGIC, _ARROW_MAGIC = b"PAR1", b"\xff\xff\xff\xff"
_LFS_POINTER = b"version https://git-lfs"
# What a value counts for towards the limit, beside its text.
_VALUE_BYTES = 4
# The places of fields in Arrow's Message.fbs.
_MESSAGE_HEADER, _BATCH_COMPRESSION = 2, 3


def is_parquet(content: bytes) -> bool:
    """A text may start with the gene PAR1."""
    return content.startswith(_PARQUET_MAGIC) and b"\0" in content


def is_arrow(content: bytes) -> bool:
    """The mark is followed by a length, and by a table that starts a few bytes on."""
    return content.startswith(_ARROW_MAGIC) and content[9:12] == b"\0\0\0"


def is_lfs_pointer(content: bytes) -> bool:
    return content.startswith(_LFS_POINTER)


def load_table(file: InputFile) -> Table:
    content = file.content
    if is_lfs_pointer(content):
        raise InputError("this is Git LFS's pointer to the data. Fetch that with: git lfs pull")
    if not (is_parquet(content) or is_arrow(content)):
        raise InputError("this is neither a Parquet file nor an Arrow stream.")
    with damage_reported():
        table = _parquet_table(content) if is_parquet(content) else _arrow_table(content)
        table.validate(full=True)
        check_size(sum(_size(chunk) for column in table.columns for chunk in column.chunks))
        names = [name.lower() for name in table.column_names]
    if len(set(names)) < len(names):
        raise InputError(f"two columns are named {max(names, key=names.count)!r}.")
    return table


def parquet_bytes(table: Table) -> bytes:
    sink = optional_module("pyarrow").BufferOutputStream()
    optional_module("pyarrow.parquet").write_table(table, sink)
    return bytes(sink.getvalue())


@contextmanager
def damage_reported() -> Iterator[None]:
    faults = optional_module("pyarrow").ArrowException
    try:
        yield
    except (faults, OSError, ValueError, OverflowError, struct.error) as error:
        cause = library_complaint(error)
        raise InputError(f"the table is damaged or cut short ({cause}).") from None


def _parquet_table(content: bytes) -> Table:
    """A few bytes can stand for many values, or for a long string many times over."""
    arrow, parquet = optional_module("pyarrow"), optional_module("pyarrow.parquet")
    file = parquet.ParquetFile(arrow.BufferReader(content))
    groups = list(map(file.metadata.row_group, range(file.num_row_groups)))
    check_size(sum(max(x.total_byte_size, x.num_rows * _VALUE_BYTES) for x in groups))
    # This keeps nothing. It raises on a damaged column, where `group.column` would abort.
    file.scan_contents()
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    check_size(sum(max(x.total_uncompressed_size, x.num_values * _VALUE_BYTES) for x in chunks))
    places = [n for n, column in enumerate(file.schema) if column.physical_type == "BYTE_ARRAY"]
    unspelled = parquet.ParquetFile(arrow.BufferReader(content), read_dictionary=places)
    size = 0
    for number, group in enumerate(groups):
        repeating = [place for place in places if group.column(place).has_dictionary_page]
        part = unspelled.reader.read_row_group(number, repeating, use_threads=False)
        part.validate(full=True)
        check_size(size := size + sum(_size(x) for column in part.columns for x in column.chunks))
    return file.read(use_threads=False)


def _arrow_table(content: bytes) -> Table:
    ipc = optional_module("pyarrow.ipc")
    for message in ipc.MessageReader.open_stream(content):
        is_batch = message.type == "record batch"
        if _is_compressed(bytes(message.metadata)) if is_batch else message.type != "schema":
            raise InputError(
                "the Arrow stream is compressed, so its size cannot be checked. Save it as Parquet."
            )
    return ipc.open_stream(content).read_all()


def _is_compressed(message: bytes) -> bool:
    """pyarrow does not tell before it has unpacked a batch, so this reads the FlatBuffer."""

    def number(code: str, at: int) -> int:
        return int(struct.unpack_from(f"<{code}", message, at)[0])

    def field(table: int, place: int) -> int:
        layout, entry = table - number("i", table), 4 + 2 * place
        return number("H", layout + entry) if entry < number("H", layout) else 0

    header = number("I", 0) + field(number("I", 0), _MESSAGE_HEADER)
    return field(header + number("I", header), _BATCH_COMPRESSION) != 0


def _size(array: Array) -> int:
    """The bytes that its values take once each is spelled out."""
    arrow, compute = optional_module("pyarrow"), optional_module("pyarrow.compute")
    size = len(array) * _VALUE_BYTES
    if isinstance(array, arrow.ExtensionArray):
        return _size(array.storage)
    if isinstance(array, arrow.StructArray):
        return size + sum(map(_size, array.flatten()))
    if hasattr(array, "values"):
        return size + _size(array.values if arrow.types.is_map(array.type) else array.flatten())
    is_coded = isinstance(array, arrow.DictionaryArray)
    values = array.dictionary if is_coded else array
    if values.type not in (arrow.string(), arrow.large_string(), arrow.binary()):
        return size
    lengths = compute.binary_length(values)
    return size + (compute.sum(lengths.take(array.indices) if is_coded else lengths).as_py() or 0)
