"""Left-to-right linear taggers, after MElt and SVMTool, trained with scikit-learn."""
