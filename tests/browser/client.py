"""A simulated browser: it speaks Streamlit's websocket protocol, and draws nothing."""

import json
import time

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Client:
    def __init__(self, server, code=""):
        answer = requests.get(server.url, params={"code": code}, allow_redirects=False, timeout=300)
        answer.raise_for_status()
        cookies = "; ".join(f"{name}={value}" for name, value in answer.cookies.items())
        self.socket = connect(
            f"ws://127.0.0.1:{server.port}/_stcore/stream",
            additional_headers={"Cookie": cookies},
            max_size=None,
            open_timeout=300,
            ping_interval=None,
        )
        self.url, self.page, self.query = server.url, "", ""
        self.page_hash = ""  # without it, a fragment that reruns the page would open Home
        self.elements, self.errors = [], []
        self.timers = {}  # each self-refreshing fragment's interval, and when it is due

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def open(self, page, query=""):
        self.page, self.query, self.page_hash = page, query, ""
        self.rerun()

    def press(self, label):
        buttons = [e.button for e in self.elements if e.HasField("button")]
        pressed = next(button.id for button in buttons if button.label == label)
        self.rerun({"id": pressed, "trigger_value": True})

    def choose(self, key, place):
        """Press a button, by its place in the row that sets this key of the address."""
        groups = [e.button_group for e in self.elements if e.HasField("button_group")]
        group = next(group for group in groups if group.id.endswith(key))
        self.rerun({"id": group.id, "string_array_value": {"data": [group.options[place].content]}})

    def given(self, name):
        """What the page's own components were last sent under this name, or None."""
        sent = (json.loads(e.bidi_component.json or "{}") for e in reversed(self.elements))
        return next((data[name] for data in sent if name in data), None)

    def tick(self):
        """Wait for the next timer and refresh its fragment, as a browser does."""
        fragment = min(self.timers, key=lambda name: self.timers[name][1])
        interval, due = self.timers[fragment]
        time.sleep(max(0, due - time.monotonic()))
        self.timers[fragment] = interval, time.monotonic() + interval
        self.rerun(fragment=fragment)

    def has(self, kind):
        return any(element.HasField(kind) for element in self.elements)

    def rerun(self, widget=None, fragment=""):
        if not fragment:
            self.elements, self.timers = [], {}
        request = BackMsg()
        asked = request.rerun_script
        asked.page_name, asked.query_string, asked.fragment_id = self.page, self.query, fragment
        asked.page_script_hash, asked.is_auto_rerun = self.page_hash, bool(fragment)
        asked.context_info.url = f"{self.url}/{self.page}"
        if widget:
            asked.widget_states.widgets.add(**widget)
        self.socket.send(request.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(self.socket.recv(timeout=300, decode=False))
            self.take(answer)
            if answer.HasField("script_finished") and answer.script_finished in FINISHED:
                return

    def take(self, answer):
        if answer.HasField("script_finished") and answer.script_finished not in FINISHED:
            self.elements, self.timers = [], {}  # the whole page is run again
        elif answer.HasField("navigation"):
            self.page_hash = answer.navigation.page_script_hash
        elif answer.HasField("page_info_changed"):
            self.query = answer.page_info_changed.query_string
        elif answer.HasField("auto_rerun"):
            timer = answer.auto_rerun
            self.timers[timer.fragment_id] = timer.interval, time.monotonic() + timer.interval
        elif answer.delta.HasField("new_element"):
            self.elements.append(element := answer.delta.new_element)
            if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                self.errors.append(element.exception.message or element.alert.body)
