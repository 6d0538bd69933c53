"""Words and label layers as arrays, and what can be read off them."""
