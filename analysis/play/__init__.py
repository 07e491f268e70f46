"""Games that are still being played: dealing, self-play, recording and sparring."""

WEAKER = ("beginner", "casual", "club")
"""The opponents that err on purpose. They are named here, where no engine has to be loaded."""
