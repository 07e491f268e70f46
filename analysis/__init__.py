"""What a record means: the rules, the replay, repairs, the engine and its reviews."""
