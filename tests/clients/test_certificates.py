"""Whichever store vouches for a server, the Python client reaches it by HTTP and by socket."""

import asyncio
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import certifi
import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from rollbook_client import Rollbook, RollbookError, Timing
from rollbook_client.tls import ssl_context


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """Self-signed for loopback, with its key, and trusted by nobody yet."""
    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=loopback")
    now, day = datetime.now(UTC), timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    public = made.add_extension(address, critical=False).sign(key, None).public_bytes(Encoding.PEM)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (file := tmp_path / "server.pem").write_bytes(public + private)
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    ssl_context.cache_clear()
    yield file
    ssl_context.cache_clear()


@pytest.fixture
async def table(sqlite_server, certificate):
    """Not yet connected, behind a proxy that speaks TLS."""

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        theirs, onward = await asyncio.open_connection("127.0.0.1", sqlite_server.port)
        await asyncio.gather(pump(reader, onward), pump(theirs, writer))

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)
    proxy, gm = (
        await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context),
        sqlite_server.new_session(),
    )
    url = f"https://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
    yield lambda **options: Rollbook(url, gm.session, gm.token, **options)
    proxy.close()


@pytest.mark.parametrize("store", ["bundle", "system", "variable"])
async def test_http_and_the_socket_trust_the_same(table, certificate, monkeypatch, store):
    if store == "bundle":
        monkeypatch.setattr(certifi, "where", lambda: str(certificate))
    elif store == "system":
        load = ssl.SSLContext.load_verify_locations
        monkeypatch.setattr(
            ssl.SSLContext, "load_default_certs", lambda it, *_: load(it, certificate)
        )
    else:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    async with table() as client:
        assert (await client.get("/state"))["seq"] == client.seq


async def test_a_certificate_that_no_store_holds_is_refused_by_both(table):
    client = table(timing=Timing(connect=1))
    for attempt in (client.get("/state"), client.connect()):
        with pytest.raises(RollbookError) as refused:
            await attempt
        assert refused.value.code == "unreachable"
