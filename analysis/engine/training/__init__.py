"""Self-play training of the nets, and the cube constants that follow from them."""
