"""Many matches at once: who played whom, who won, and how the dice fell."""
