"""Passes of the last stage of the bridge, which turns clusters into the ops that compile and run them."""
