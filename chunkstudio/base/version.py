"""The release number, which packaging and exported recipes both read."""

VERSION = "1.0.0"
