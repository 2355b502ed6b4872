"""The server's memory over many reruns. 1,800 are an hour's worth at one every two seconds.

They are sent back to back over the browser's own protocol, so no browser has to draw them.
"""

import os
from tempfile import TemporaryDirectory

import click
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

import mdw
from benchmarks.common import header, machine, row
from tests.browser.driver import Server

PAGES = ("inspect", "datasets", "inspect", "train")


def rerun(socket: ClientConnection, turn: int) -> None:
    request = BackMsg()
    request.rerun_script.page_name = PAGES[turn % len(PAGES)]
    request.rerun_script.query_string = f"graph={turn % 187}&node={turn % 9}&page={turn % 15 + 1}"
    socket.send(request.SerializeToString())
    while True:
        answer = ForwardMsg.FromString(socket.recv(timeout=120, decode=False))
        assert not answer.delta.new_element.HasField("exception")
        if answer.HasField("script_finished"):
            return


@click.command(help=__doc__)
@click.option("--reruns", default=1800)
def main(reruns: int) -> None:
    print(machine())
    header("Reruns", "Server, MB")
    with TemporaryDirectory() as home:
        os.environ["MDW_HOME"] = home
        mdw.train("MUTAG")
        with (
            Server(home) as server,
            connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", max_size=None) as socket,
        ):
            for turn in range(1, reruns + 1):
                rerun(socket, turn)
                if turn % (reruns // 6) == 0:
                    row(turn, f"{server.process.memory_info().rss / 1e6:.0f}")


if __name__ == "__main__":
    main()
