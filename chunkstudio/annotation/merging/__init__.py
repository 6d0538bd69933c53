"""Several annotators: bringing their labels together, their agreement, and one better layer."""
