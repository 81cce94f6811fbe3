"""An H.264 network camera on loopback, which speaks as much RTSP (RFC 2326, RFC 6184) as FFmpeg asks for."""

import re
import socket
import struct
import threading
from contextlib import suppress
from fractions import Fraction
from itertools import count, groupby
from socketserver import StreamRequestHandler, ThreadingTCPServer

import av

RATE = 30
DESCRIPTION = "v=0\r\nc=IN IP4 127.0.0.1\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:picture\r\n"


def encoded(pictures):
    """For each picture its NAL units, each of which fits one packet."""
    for (height, width, _), alike in groupby(pictures, key=lambda picture: picture.shape):
        codec = av.CodecContext.create("libx264", "w")
        codec.width, codec.height, codec.pix_fmt, codec.time_base = width, height, "yuv420p", Fraction(1, RATE)
        codec.options = {"preset": "ultrafast", "tune": "zerolatency", "x264-params": "slice-max-size=1200:qp=24"}
        for number, picture in enumerate(alike):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts = number
            yield re.split(b"\0?\0\0\1", b"".join(map(bytes, codec.encode(frame))))[1:]


class RtspCamera(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, pictures, tcp=True):
        super().__init__(("127.0.0.1", 0), Viewer)
        self.url = f"rtsp://127.0.0.1:{self.server_address[1]}"
        self.pictures, self.tcp = pictures, tcp
        self.transport = None
        self.off = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.off.set()
        self.shutdown()
        self.server_close()


class Viewer(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            while request := b"".join(iter(lambda: self.rfile.readline().strip(b"\r\n"), b"")).decode():
                self.answer(request)
                if request.startswith("PLAY"):
                    return self.play()
        return None

    def answer(self, request):
        status, headers, body = "200 OK", "Session: 1\r\n", ""
        if request.startswith("DESCRIBE"):
            headers, body = "Content-Type: application/sdp\r\n", DESCRIPTION
        elif ports := re.search(r"client_port=(\d+)-\d+", request):
            self.server.transport, self.port = "UDP", int(ports[1])
            headers += f"Transport: RTP/AVP;unicast;{ports[0]}\r\n"
        elif request.startswith("SETUP") and self.server.tcp:
            self.server.transport = "TCP"
            headers += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
        elif request.startswith("SETUP"):
            status, headers = "461 Unsupported Transport", ""
        number = re.search(r"CSeq: (\d+)", request)[1]
        reply = f"RTSP/1.0 {status}\r\nCSeq: {number}\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}"
        self.wfile.write(reply.encode())

    def play(self):
        serials = count()
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            for number, units in enumerate(encoded(self.server.pictures)):
                for unit in units:
                    marker = 128 * (unit is units[-1])
                    packet = struct.pack(">BBHII", 128, marker | 96, next(serials), number * 90_000 // RATE, 1) + unit
                    if self.server.transport == "TCP":
                        self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
                    else:
                        udp.sendto(packet, ("127.0.0.1", self.port))
                if self.server.off.wait(1 / RATE):
                    return
