"""What the browser may ask: a module for each of the page's views."""
