"""A relay on loopback to one of our own servers, which counts bytes and may act as a slow link."""

import asyncio
import ctypes
import multiprocessing
import socket
import time


class Link:
    """`port` leads to `server_port`. `received` is what the server has sent since it was reset."""

    def __init__(self, server_port: int, megabits: float = 0, round_trip: float = 0) -> None:
        self.server_port, self.delay = server_port, round_trip / 2
        self.seconds_per_byte = 8e-6 / megabits if megabits else 0
        self.received = multiprocessing.RawValue(ctypes.c_uint64)
        self.free_at = [0.0, 0.0]  # per direction, shared by all connections
        listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = listener.getsockname()[1]
        multiprocessing.Process(
            target=lambda: asyncio.run(self.serve(listener)), daemon=True
        ).start()

    async def serve(self, listener: socket.socket) -> None:
        await (await asyncio.start_server(self.relay, sock=listener)).serve_forever()

    async def relay(self, client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
        both = self.carry(client, to_server, 0), self.carry(server, to_client, 1)
        await asyncio.gather(*both, return_exceptions=True)

    async def carry(self, source: asyncio.StreamReader, to: asyncio.StreamWriter, way: int) -> None:
        in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(64)

        async def deliver() -> None:
            while True:
                arrival, piece = await in_flight.get()
                await asyncio.sleep(arrival - time.monotonic())
                if not piece:
                    to.close()
                    return
                to.write(piece)
                await to.drain()

        delivery = asyncio.create_task(deliver())
        while piece := await source.read(1 << 16):
            self.received.value += way * len(piece)
            start = max(self.free_at[way], time.monotonic())
            self.free_at[way] = start + len(piece) * self.seconds_per_byte
            await in_flight.put((self.free_at[way] + self.delay, piece))
        await in_flight.put((0, b""))
        await delivery
