"""What every layer needs: errors, progress, seeds, settings, files and compilation."""
