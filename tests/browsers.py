"""Starting the browsers, cut off from the network."""

import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import Error, expect, sync_playwright

PATIENCE = int(os.environ.get("SEGMENTER_PATIENCE", 120_000))
_OFFLINE = "background-networking component-update sync quic"


# Whatever Firefox would fetch for itself goes to a port on which nothing listens.
_NO_NETWORK = {
    "network.proxy.type": 1,
    **{f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")},
    **{f"network.proxy.{kind}_port": 9 for kind in ("http", "ssl")},
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
}
BROWSERS = {
    "chromium": (
        ("chromium", "chromium-browser"),
        {"args": [f"--disable-{name}" for name in _OFFLINE.split()]},
    ),
    "firefox": (
        ("firefox-esr", "firefox"),
        {"channel": "moz-firefox", "firefox_user_prefs": _NO_NETWORK},
    ),
}


@contextmanager
def launcher():
    """Gives a function from an engine's name to its browser."""
    with sync_playwright() as playwright:

        @cache
        def launched(engine):
            names, options = BROWSERS[engine]
            path = next(filter(None, map(shutil.which, names)), None)
            try:
                return getattr(playwright, engine).launch(executable_path=path, **options)
            except Error:
                if os.environ.get("SEGMENTER_NEEDS_BROWSER"):
                    raise
                pytest.skip(f"{engine} is not installed")

        expect.set_options(timeout=PATIENCE)
        yield launched
