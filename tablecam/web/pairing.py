"""What phones and second screens were given. It is kept between runs, so that each is paired only once."""

import secrets
import threading
from contextlib import suppress
from typing import Literal, TypeAlias

from pydantic import BaseModel, ValidationError

from tablecam.storage.home import changing, home, write_secret, writing
from tablecam.words.errors import BadInputError

Device: TypeAlias = Literal["camera", "screen"]


class _Paired(BaseModel):
    tokens: dict[Device, str] = {}
    certificates: dict[str, str] = {}
    """A key with its certificate, for each address of this computer. A phone would warn again of a new one."""
    address: str | None = None
    """The address that was given with --address."""


class Pairing:
    """Any thread may use it. The file is read at each use, since another tablecam may have changed it."""

    def __init__(self) -> None:
        self._path = home() / "devices.json"
        self._unsaved: _Paired | None = None
        """Where the disk fails, devices stay paired for this run."""
        self._lock = threading.Lock()

    @property
    def tokens(self) -> dict[Device, str]:
        return self._read().tokens

    @property
    def on_network(self) -> bool:
        """Whether any device was invited over the home network."""
        return bool(self._read().certificates)

    @property
    def address(self) -> str | None:
        return self._read().address

    def token_for(self, device: Device) -> str:
        return self.tokens.get(device) or self._add(tokens={device: secrets.token_urlsafe(16)}).tokens[device]

    def certificate(self, address: str) -> str | None:
        return self._read().certificates.get(address)

    def keep_certificate(self, address: str, pem: str, given: bool) -> None:
        self._add(certificates={address: pem}, address=address if given else None)

    def forget(self) -> None:
        with self._lock, writing(self._path):
            self._unsaved = None
            self._path.unlink(missing_ok=True)

    def _read(self) -> _Paired:
        if self._unsaved:
            return self._unsaved
        try:
            return _Paired.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return _Paired()

    def _add(self, **news: object) -> _Paired:
        new = _Paired.model_validate(news)

        def merged() -> _Paired:
            old = self._read()
            address = new.address if new.certificates else old.address
            return _Paired(
                tokens=new.tokens | old.tokens, certificates=old.certificates | new.certificates, address=address
            )

        with self._lock:
            with suppress(BadInputError), changing(self._path):
                write_secret(self._path, (paired := merged()).model_dump_json())
                self._unsaved = None
                return paired
            self._unsaved = merged()
            return self._unsaved
