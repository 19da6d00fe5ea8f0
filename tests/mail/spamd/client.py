"""A spamd client that sends exactly the bytes that it is given."""

import socket


def request(command, mail, *fields, version="1.5"):
    lines = [f"{command} SPAMC/{version}", *fields, f"Content-length: {len(mail)}", "", ""]
    return "\r\n".join(lines).encode() + mail


def connect(path):
    client = socket.socket(socket.AF_UNIX)
    client.settimeout(20)
    client.connect(str(path))
    return client


def reply(client):
    with client, client.makefile("rb") as stream:
        return stream.read()


def ask(path, data):
    client = connect(path)
    client.sendall(data)
    client.shutdown(socket.SHUT_WR)
    return reply(client)
