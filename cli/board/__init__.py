"""The board in the browser. The server knows the rules, and the page knows none."""
