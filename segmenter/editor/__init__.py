"""The page on which a project is worked on: its server, and in `static` what the browser runs."""
