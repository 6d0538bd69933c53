"""Figures and tables on screen, and the dialogs that export them."""
