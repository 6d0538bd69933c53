"""Pretrained encoders. Only `network`, `head` and `device` import torch, and they load on use."""
