"""Which certificates the client trusts. HTTP and the socket must agree."""

from functools import cache
from ssl import SSLContext

import httpx


@cache
def ssl_context() -> SSLContext:
    """httpx's own bundle, for a Python that has none, and the system's, for a private authority."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context
