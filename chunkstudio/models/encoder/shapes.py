"""The sizes of a head's arrays, apart from torch so that a model file is checked without it."""

_HIDDEN, _MIXED = 256, 128


def layer_shapes(width: int, label_count: int) -> list[tuple[int, ...]]:
    return [
        *((width,), (width,)),  # Each dimension's centre and scale.
        *((_HIDDEN, width), (_HIDDEN,)),  # W and its bias.
        *((_MIXED, 3 * _HIDDEN), (_MIXED,)),  # U and its bias.
        (label_count, _HIDDEN),  # S
        *((label_count, _MIXED), (label_count,)),  # V and its bias.
    ]
