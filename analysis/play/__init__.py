"""Games that are still being played: dealing, self-play, recording and sparring."""
