"""What a user can change in a corpus, each as a function that gives an edit."""
