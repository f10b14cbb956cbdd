"""Structured proofs, and the lemmas that many share. Untrusted: only the logic's rules make theorems."""
