"""The programs of check_random_programs.py, the runtimes of its targets, and its judge."""
