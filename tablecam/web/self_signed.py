"""The certificate with which the app is served on the home network."""

import ipaddress
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tablecam.words.errors import BadInputError

CERTIFICATE_DAYS = 820
"""Apple's systems refuse one that lasts more than 825."""
RENEWAL = timedelta(days=7)
"""A certificate with less than this to go is made anew."""


def certificate_for(address: str, kept: str | None) -> str:
    """The one that was `kept`, unless it is about to run out."""
    with suppress(ValueError):
        if kept and x509.load_pem_x509_certificate(kept.encode()).not_valid_after_utc > datetime.now(UTC) + RENEWAL:
            return kept
    return self_signed(address).decode()


def self_signed(address: str) -> bytes:
    """A new key and its certificate, in PEM."""
    try:
        ip = ipaddress.IPv4Address(address)
    except ValueError as error:
        raise BadInputError(
            "--address {address} is no address of this computer. One looks like 192.168.1.20.", address=address
        ) from error
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "tablecam")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=CERTIFICATE_DAYS))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
