"""One function for each thing that a user does. The window, the commands and the API call these."""
