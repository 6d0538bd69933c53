"""The Annotate workspace: checking sentences, deciding suspects, and applying the fixes."""
