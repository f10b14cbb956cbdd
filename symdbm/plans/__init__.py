"""Which sums to try, and how far. A wrong plan may cost time or an answer, but never gives a false one."""
