"""The whole app with no camera, served in this process."""

from contextlib import ExitStack, closing, contextmanager

import httpx

from tablecam.cli.serving import Terminal
from tablecam.live.cameras import NoCamera
from tablecam.live.session import Session, SessionOptions
from tablecam.storage.settings import Settings
from tablecam.web.app import whole_app
from tablecam.web.guard import Guard
from tablecam.web.phone_link import PhoneLink
from tablecam.web.server import Server


class Served(httpx.Client):
    """A client that has the token."""

    def __init__(self, guard, origin):
        super().__init__(base_url=origin, trust_env=False, timeout=120)
        self.guard, self.origin = guard, origin

    def address(self, path):
        return self.guard.address(self.origin, path)


@contextmanager
def served():
    guard = Guard()
    with ExitStack() as stack:
        session = stack.enter_context(closing(Session(NoCamera(), Settings(), Terminal(False), SessionOptions())))
        server = stack.enter_context(Server(whole_app(session, guard, PhoneLink(guard, None, None), stack), 0))
        client = stack.enter_context(Served(guard, server.url))
        client.get(client.address("/"))
        yield client
