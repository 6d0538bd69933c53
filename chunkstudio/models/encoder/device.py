"""Where torch computes, and how precisely."""

import os

import torch

# On a CPU, torch keeps megabytes of code for each shape that it has met, in two caches of 1,024
# that are never emptied. Batches come in order of length, so only the latest are of any use.
for _capacity in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
    os.environ.setdefault(_capacity, "64")


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_fast_bfloat16(device: torch.device) -> bool:
    """Where the hardware has it, it is several times as fast. Where not, it is slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
