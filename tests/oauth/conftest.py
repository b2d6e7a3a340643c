import ssl
from datetime import timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from cluckwork.core import clock
from tests.oauth.internet import Internet
from tests.support.oauth import App


@pytest.fixture(autouse=True)
def internet(server):
    """Always in place, so that no test and no mutant can make the server reach a real host."""
    internet = Internet()
    server.app.state.fetcher = internet.fetcher
    return internet


@pytest.fixture
async def owner(farm, visit):
    return await visit(farm.owner)


@pytest.fixture
async def app(owner):
    return await App.register(owner)


@pytest.fixture
def wait(set_clock):
    """Move the application's clock on, as in `wait(minutes=2)`."""
    return lambda **span: set_clock((clock.now() + timedelta(**span)).isoformat())


@pytest.fixture
def tls(tmp_path):
    """A certificate: as a file with its key, a server's context and a client's that trusts it."""
    key, now, day = ec.generate_private_key(ec.SECP256R1()), clock.now(), timedelta(days=1)
    name = x509.Name.from_rfc4514_string("CN=assistant.example")
    hosts = [x509.DNSName("assistant.example"), x509.DNSName("localhost")]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(hosts), False)
        .sign(key, SHA256())
        .public_bytes(Encoding.PEM)
    )
    pem = tmp_path / "site.pem"
    pem.write_bytes(
        certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(pem)
    return SimpleNamespace(pem=pem, server=server, client=ssl.create_default_context(cafile=pem))
