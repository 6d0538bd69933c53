"""Opening, converting and exporting corpora."""
