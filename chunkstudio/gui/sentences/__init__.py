"""The one view of labelled sentences that every workspace uses."""
