"""The choice variants, which are searched by Monte Carlo tree search (MCTS)."""
