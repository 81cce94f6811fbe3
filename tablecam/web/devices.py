"""Who may reach the app, and for how long: other devices, a second start, and Quit."""

from collections.abc import Callable

from fastapi import APIRouter

from tablecam.capture.phone import Phone
from tablecam.live.session import Session
from tablecam.web.bodies import Flag
from tablecam.web.browser import TICKET
from tablecam.web.guard import DEVICES, Guard
from tablecam.web.phone_link import invitation


def device_routes(
    session: Session, guard: Guard, open_network: Callable[[], str], close_network: Callable[[], None]
) -> APIRouter:
    router = APIRouter()

    @router.post(f"{DEVICES}/remote")
    def invite_remote() -> dict[str, str]:
        return invitation(guard.remote_address(open_network()))

    @router.delete(DEVICES)
    def forget() -> bool:
        guard.forget_devices()
        close_network()
        if isinstance(session.source, Phone):
            open_network()
        return True

    @router.post(TICKET)
    def ticket() -> dict[str, str]:
        """For a second start, whose visitor must not see the app end with a video."""
        session.staying = True
        return {"ticket": guard.new_ticket()}

    @router.post("/api/quit")
    def quit_(sure: Flag = False) -> bool:
        """Whether it stops. In the middle of a game, people are asked first."""
        state = session.broadcast.state
        if sure or state.ended or state.demo or not state.game.under_way:
            session.stopping = True
        return session.stopping

    return router
