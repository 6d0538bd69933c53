"""The Python front. Its functions are public under the name ``chunkstudio``."""
