"""The nets: their files, the layouts of their inputs, and the forward pass."""
