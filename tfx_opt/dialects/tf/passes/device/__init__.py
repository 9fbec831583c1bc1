"""Passes on launches, clusters and replicas."""
