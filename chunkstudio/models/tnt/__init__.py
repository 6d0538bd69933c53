"""The trigram tagger of Brants (2000), which also chunks."""
