"""Results that the papers do not have."""
