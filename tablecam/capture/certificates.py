"""Network cameras that sign their own certificate. FFmpeg refuses those from PyAV 19 on, and does not say why."""

import hashlib
import socket
import ssl
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, quote

from tablecam.storage.home import home, make_folder, replacing
from tablecam.words.errors import BadInputError

PORTS = {"https": 443, "rtsps": 322, "rtmps": 443}
"""The schemes that use TLS, with FFmpeg's usual port for each."""
CERTIFICATE_TIMEOUT = 4.0
"""Seconds to wait for a camera's certificate."""


class OtherCertificateError(OSError):
    """The camera was trusted, but now shows another certificate."""


def trust(address: SplitResult) -> str:
    """Accept the certificate that this camera has now, and no other. Returns its SHA-256 fingerprint."""
    if address.scheme not in PORTS:
        raise BadInputError("Only an address that starts with https:// or rtsps:// has a certificate to trust.")
    fingerprint = _fingerprint(address)
    with replacing(path := _path(address)) as partial:
        make_folder(path.parent)
        partial.write_text(fingerprint, encoding="ascii")
    return fingerprint


def options_for(address: SplitResult) -> dict[str, str]:
    """FFmpeg's. A trusted camera is checked here, since FFmpeg on Windows can be given no certificate to check by."""
    if address.scheme not in PORTS or not _path(address).is_file():
        return {}
    if _fingerprint(address).encode() != _path(address).read_bytes():
        raise OtherCertificateError
    return {"tls_verify": "0"}


def is_doubted(address: SplitResult) -> bool:
    """Whether the camera answers, with a certificate that neither an authority nor the user vouches for."""
    if address.scheme in PORTS and not _path(address).is_file():
        with suppress(OSError):
            try:
                _certificate(address, ssl.create_default_context())
            except ssl.SSLCertVerificationError:
                return True
    return False


def _fingerprint(address: SplitResult) -> str:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return hashlib.sha256(_certificate(address, context)).digest().hex(":").upper()


def _certificate(address: SplitResult, context: ssl.SSLContext) -> bytes:
    with (
        socket.create_connection(place := _place(address), CERTIFICATE_TIMEOUT) as plain,
        context.wrap_socket(plain, server_hostname=place[0]) as secure,
    ):
        return secure.getpeercert(binary_form=True) or b""


def _place(address: SplitResult) -> tuple[str, int]:
    return address.hostname or "", address.port or PORTS[address.scheme]


def _path(address: SplitResult) -> Path:
    host, port = _place(address)
    return home() / "cameras" / f"{quote(host, '')}-{port}.sha256"
