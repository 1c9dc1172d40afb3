"""Champions from other programs and for them."""
