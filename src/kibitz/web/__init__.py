"""The browser app: an HTTP API over the library, and a page in `static/`."""
