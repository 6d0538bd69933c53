"""The project file: SQLite, its lock, pages, history and migrations."""
