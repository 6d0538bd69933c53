"""POS taggers adapted to a new domain, by agreement and by asking the user."""
