"""One module for each kind of generated page. A page is a list of lines."""
