"""The Experiments workspace: studies, their curves and tables, and the errors of each run."""
