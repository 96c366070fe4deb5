"""What the process layer's tests run in a child: any function that they send."""

import os
import time

import psutil

from rparity_reference.child import Child
from rparity_reference.sending import dump_function, load_function


def serve(connection):
    while True:
        function, arguments = connection.recv()
        connection.send(load_function(function)(*arguments))


def start(**options):
    return Child("served", options.pop("environment", os.environ), **options)


def ask(child, function, *arguments, seconds=120):
    child.send((dump_function(function), arguments))
    return child.receive(seconds)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
