"""Whatever depends only on commits: their trims and verdicts, and the cache of both."""
