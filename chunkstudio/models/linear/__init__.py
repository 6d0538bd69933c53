"""Left-to-right linear taggers, after MElt and SVMTool."""
