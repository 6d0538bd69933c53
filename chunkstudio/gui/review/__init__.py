"""The Review workspace: walking through likely label errors."""
