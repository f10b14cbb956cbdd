"""Trusted: families in t, their limits, and the algebra and logic that decide a formula."""
