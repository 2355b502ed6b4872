import socket

from mdw.server.sockets import send_without_delay


def test_connections_to_the_server_send_small_messages_at_once():
    def delays(listener):
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            return not accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert delays(listener)
        send_without_delay()
        assert not delays(listener)
