"""Facts about IR that passes share: calls, aliases and side effects."""
