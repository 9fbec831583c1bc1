"""Runs IR on numpy arrays (`running`), and checks that a pipeline keeps its results (`check`)."""
